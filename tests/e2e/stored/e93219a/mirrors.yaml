apiVersion: v1
data:
  value: ZXhhbXBsZQ==
kind: Secret
metadata:
  annotations:
    gate.sh/mirror-to: shop
  creationTimestamp: '2026-12-26T08:39:29Z'
  name: token
  namespace: certs
  resourceVersion: '259'
  uid: fad82250-3b1f-46e1-aa81-01d5e5cc6e4b
type: Opaque
---
apiVersion: v1
data:
  ca: example
  other: left out
kind: ConfigMap
metadata:
  annotations:
    gate.sh/mirror-to: shop
  creationTimestamp: '2026-12-26T08:39:29Z'
  name: trust
  namespace: certs
  resourceVersion: '260'
  uid: 2f3d7c41-df3e-484e-9ddf-37fde5724924
---
apiVersion: gate.sh/v1alpha1
kind: Mirror
metadata:
  creationTimestamp: '2026-12-26T08:39:29Z'
  generation: 1
  name: token
  namespace: shop
  resourceVersion: '264'
  uid: caf78bf5-f937-478c-8f1a-3bde59fdfb08
spec:
  source:
    kind: Secret
    name: token
    namespace: certs
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:39:29Z'
    message: token is a current copy of Secret certs/token
    observedGeneration: 1
    reason: Copied
    status: 'True'
    type: Ready
  copy:
    name: token
    source:
      kind: Secret
      name: token
      namespace: certs
  observedGeneration: 1
---
apiVersion: gate.sh/v1alpha1
kind: Mirror
metadata:
  creationTimestamp: '2026-12-26T08:39:29Z'
  generation: 1
  name: trust
  namespace: shop
  resourceVersion: '268'
  uid: 09a916f3-1190-465b-8bcd-3796cbf0dd17
spec:
  keys:
  - ca
  name: ca
  source:
    kind: ConfigMap
    name: trust
    namespace: certs
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:39:30Z'
    message: ca is a current copy of ConfigMap certs/trust
    observedGeneration: 1
    reason: Copied
    status: 'True'
    type: Ready
  copy:
    name: ca
    source:
      kind: ConfigMap
      name: trust
      namespace: certs
  observedGeneration: 1
---
apiVersion: v1
data:
  value: ZXhhbXBsZQ==
kind: Secret
metadata:
  creationTimestamp: '2026-12-26T08:39:29Z'
  name: token
  namespace: shop
  ownerReferences:
  - apiVersion: gate.sh/v1alpha1
    controller: true
    kind: Mirror
    name: token
    uid: caf78bf5-f937-478c-8f1a-3bde59fdfb08
  resourceVersion: '263'
  uid: eea429eb-756a-4a3d-8454-68864aa287ad
type: Opaque
---
apiVersion: v1
data:
  ca: example
kind: ConfigMap
metadata:
  creationTimestamp: '2026-12-26T08:39:29Z'
  name: ca
  namespace: shop
  ownerReferences:
  - apiVersion: gate.sh/v1alpha1
    controller: true
    kind: Mirror
    name: trust
    uid: 09a916f3-1190-465b-8bcd-3796cbf0dd17
  resourceVersion: '267'
  uid: ae6a60bf-2c00-4869-9748-77f8d4b0def5
