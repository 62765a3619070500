apiVersion: gate.sh/v1alpha1
kind: Bundle
metadata:
  creationTimestamp: '2026-12-26T08:39:32Z'
  generation: 1
  name: api-1
  namespace: shop
  resourceVersion: '305'
  uid: 5d283eba-91cc-468e-a3eb-6ead72e3c5e9
spec:
  artifacts:
  - name: web
    repo: registry.example/shop
    version: api-1
  source: api
---
apiVersion: gate.sh/v1alpha1
kind: Bundle
metadata:
  creationTimestamp: '2026-12-26T08:39:30Z'
  generation: 1
  name: v1
  namespace: shop
  resourceVersion: '304'
  uid: 94f625cb-40bf-4b81-92fd-ff91608c9053
spec:
  artifacts:
  - name: web
    repo: registry.example/shop
    version: v1
  source: shop
status:
  blocked: []
  cleared:
  - at: '2026-12-26T08:39:33Z'
    gate: rolled-back
    passage: rolled-back-fa8484a7
  sequence: '274'
---
apiVersion: gate.sh/v1alpha1
kind: Bundle
metadata:
  creationTimestamp: '2026-12-26T08:39:30Z'
  generation: 1
  name: v2
  namespace: shop
  resourceVersion: '299'
  uid: 6cbb56cd-cef6-4742-b1c4-3ad5cc1dc136
spec:
  artifacts:
  - name: web
    repo: registry.example/shop
    version: v2
  source: shop
status:
  blocked: []
  cleared:
  - at: '2026-12-26T08:39:32Z'
    gate: rolled-back
    passage: rolled-back-v2-4eba1527cd
    until: '2026-12-26T08:39:32Z'
  sequence: '285'
---
apiVersion: gate.sh/v1alpha1
kind: PromotionGate
metadata:
  creationTimestamp: '2026-12-26T08:39:32Z'
  generation: 1
  name: in-job
  namespace: shop
  resourceVersion: '320'
  uid: ed7a0d1b-3ebb-4468-88ff-917357aa41c2
spec:
  admits:
  - source: api
  serviceAccountName: promoter
  steps:
  - name: first
    patch:
      body:
      - op: add
        path: /spec/log/-
        value: first
      target:
        apiVersion: test.gate.sh/v1
        kind: Widget
        name: in-job
      type: json
  - job:
      spec:
        template:
          spec:
            containers:
            - image: job:${{ artifacts.web.version }}
              name: main
            restartPolicy: Never
    name: migrate
  - name: last
    patch:
      body:
      - op: add
        path: /spec/log/-
        value: last
      target:
        apiVersion: test.gate.sh/v1
        kind: Widget
        name: in-job
      type: json
  verify:
  - selector:
      apiVersion: test.gate.sh/v1
      kind: Widget
      name: probe
    validators:
    - jsonPointer:
        pointer: /status/phase
        value: Healthy
status:
  activePassage: in-job-6d401a8b
  candidates:
  - bundle: api-1
    eligible: true
    reason: it meets every rule
  conditions:
  - lastTransitionTime: '2026-12-26T08:39:32Z'
    message: Passage in-job-6d401a8b is under way
    observedGeneration: 1
    reason: Crossing
    status: 'True'
    type: Ready
  crossings: 1
  eligible:
  - api-1
  frontier:
    bundle: api-1
    createdAt: '2026-12-26T08:39:32Z'
    sequence: '305'
  health: NotApplicable
  history: []
  observedGeneration: 1
---
apiVersion: gate.sh/v1alpha1
kind: PromotionGate
metadata:
  creationTimestamp: '2026-12-26T08:39:32Z'
  generation: 1
  name: in-patch
  namespace: shop
  resourceVersion: '350'
  uid: 9581e93b-ffa3-476b-ab33-8ee0fdb7520c
spec:
  admits:
  - source: api
  serviceAccountName: promoter
  steps:
  - name: first
    patch:
      body:
      - op: add
        path: /spec/log/-
        value: first
      target:
        apiVersion: test.gate.sh/v1
        kind: Widget
        name: in-patch
      type: json
  - name: last
    patch:
      body:
      - op: add
        path: /spec/log/-
        value: last
      target:
        apiVersion: test.gate.sh/v1
        kind: Widget
        name: in-patch
      type: json
status:
  activePassage: in-patch-c9ffa38a
  candidates:
  - bundle: api-1
    eligible: true
    reason: it meets every rule
  conditions:
  - lastTransitionTime: '2026-12-26T08:39:32Z'
    message: Passage in-patch-c9ffa38a is under way
    observedGeneration: 1
    reason: Crossing
    status: 'True'
    type: Ready
  crossings: 1
  eligible:
  - api-1
  frontier:
    bundle: api-1
    createdAt: '2026-12-26T08:39:32Z'
    sequence: '305'
  health: NotApplicable
  history: []
  observedGeneration: 1
---
apiVersion: gate.sh/v1alpha1
kind: PromotionGate
metadata:
  creationTimestamp: '2026-12-26T08:39:32Z'
  generation: 1
  name: in-wait
  namespace: shop
  resourceVersion: '332'
  uid: 87c7cfd4-ee18-4a7a-b7ca-d728d71adb24
spec:
  admits:
  - source: api
  serviceAccountName: promoter
  steps:
  - name: first
    patch:
      body:
      - op: add
        path: /spec/log/-
        value: first
      target:
        apiVersion: test.gate.sh/v1
        kind: Widget
        name: in-wait
      type: json
  - name: wait
    wait:
      targets:
      - selector:
          apiVersion: test.gate.sh/v1
          kind: Widget
          name: go
  - name: last
    patch:
      body:
      - op: add
        path: /spec/log/-
        value: last
      target:
        apiVersion: test.gate.sh/v1
        kind: Widget
        name: in-wait
      type: json
status:
  activePassage: in-wait-41cf6aed
  candidates:
  - bundle: api-1
    eligible: true
    reason: it meets every rule
  conditions:
  - lastTransitionTime: '2026-12-26T08:39:32Z'
    message: Passage in-wait-41cf6aed is under way
    observedGeneration: 1
    reason: Crossing
    status: 'True'
    type: Ready
  crossings: 1
  eligible:
  - api-1
  frontier:
    bundle: api-1
    createdAt: '2026-12-26T08:39:32Z'
    sequence: '305'
  health: NotApplicable
  history: []
  observedGeneration: 1
---
apiVersion: gate.sh/v1alpha1
kind: PromotionGate
metadata:
  creationTimestamp: '2026-12-26T08:39:30Z'
  generation: 1
  name: rolled-back
  namespace: shop
  resourceVersion: '303'
  uid: 5e7343fd-72a9-4323-bac5-2ce495d68fe5
spec:
  admits:
  - source: shop
  auto: true
  serviceAccountName: promoter
  steps:
  - name: deploy
    patch:
      body:
      - op: add
        path: /spec/log/-
        value: ${{ artifacts.web.version }}
      target:
        apiVersion: test.gate.sh/v1
        kind: Widget
        name: rolled-back
      type: json
status:
  candidates:
  - bundle: v2
    eligible: true
    reason: it meets every rule
  - bundle: v1
    code: AlreadyCurrent
    eligible: false
    reason: it is the current Bundle
  conditions:
  - lastTransitionTime: '2026-12-26T08:39:30Z'
    message: no Bundle is crossing
    observedGeneration: 1
    reason: Idle
    status: 'True'
    type: Ready
  crossings: 3
  current:
    actor: admin
    bundle: v1
    bundleUID: 94f625cb-40bf-4b81-92fd-ff91608c9053
    enteredAt: '2026-12-26T08:39:32Z'
    judgedAt: '2026-12-26T08:39:33Z'
    passage: rolled-back-fa8484a7
    verified: true
  eligible:
  - v2
  frontier:
    bundle: v2
    createdAt: '2026-12-26T08:39:30Z'
    sequence: '285'
  health: NotApplicable
  history:
  - actor: controller
    bundle: v2
    bundleUID: 6cbb56cd-cef6-4742-b1c4-3ad5cc1dc136
    enteredAt: '2026-12-26T08:39:31Z'
    judgedAt: '2026-12-26T08:39:32Z'
    passage: rolled-back-v2-4eba1527cd
    verified: true
  - actor: controller
    bundle: v1
    bundleUID: 94f625cb-40bf-4b81-92fd-ff91608c9053
    enteredAt: '2026-12-26T08:39:30Z'
    judgedAt: '2026-12-26T08:39:31Z'
    passage: rolled-back-v1-81095c2335
    verified: true
  observedGeneration: 1
---
apiVersion: gate.sh/v1alpha1
kind: Passage
metadata:
  creationTimestamp: '2026-12-26T08:39:32Z'
  generation: 1
  name: in-job-6d401a8b
  namespace: shop
  resourceVersion: '329'
  uid: 4ff9a216-0a1d-4a01-99ce-d296f7666482
spec:
  actor: admin
  bundle: api-1
  gate: in-job
status:
  bundleUID: 5d283eba-91cc-468e-a3eb-6ead72e3c5e9
  crossing: 1
  gateUID: ed7a0d1b-3ebb-4468-88ff-917357aa41c2
  marks:
  - apiVersion: test.gate.sh/v1
    kind: Widget
    resourceVersion: '320'
  - apiVersion: test.gate.sh/v1
    kind: Widget
    name: in-job
    namespace: shop
    resourceVersion: '323'
  message: 'step migrate: waiting for the Job: Job shop/in-job-migrate-b96aa01d02: it is not Complete
    (pods: 0 active, 0 succeeded, 0 failed)'
  phase: Running
  plan:
    artifacts:
    - name: web
      repo: registry.example/shop
      version: api-1
    serviceAccountName: promoter
    steps:
    - name: first
      patch:
        body:
        - op: add
          path: /spec/log/-
          value: first
        target:
          apiVersion: test.gate.sh/v1
          kind: Widget
          name: in-job
        type: json
    - job:
        spec:
          template:
            spec:
              containers:
              - image: job:${{ artifacts.web.version }}
                name: main
              restartPolicy: Never
      name: migrate
    - name: last
      patch:
        body:
        - op: add
          path: /spec/log/-
          value: last
        target:
          apiVersion: test.gate.sh/v1
          kind: Widget
          name: in-job
        type: json
    verify:
    - selector:
        apiVersion: test.gate.sh/v1
        kind: Widget
        name: probe
      validators:
      - jsonPointer:
          pointer: /status/phase
          value: Healthy
  startedAt: '2026-12-26T08:39:32Z'
  steps:
  - finishedAt: '2026-12-26T08:39:33Z'
    name: first
    phase: Succeeded
    startedAt: '2026-12-26T08:39:32Z'
  - job: in-job-migrate-b96aa01d02
    message: 'waiting for the Job: Job shop/in-job-migrate-b96aa01d02: it is not Complete (pods: 0 active,
      0 succeeded, 0 failed)'
    name: migrate
    phase: Running
    startedAt: '2026-12-26T08:39:33Z'
  - name: last
    phase: Pending
---
apiVersion: gate.sh/v1alpha1
kind: Passage
metadata:
  creationTimestamp: '2026-12-26T08:39:35Z'
  generation: 1
  name: in-patch-c9ffa38a
  namespace: shop
  resourceVersion: '349'
  uid: df6214c9-09fe-4f3b-b295-b9ff4d527969
spec:
  actor: admin
  bundle: api-1
  gate: in-patch
status:
  bundleUID: 5d283eba-91cc-468e-a3eb-6ead72e3c5e9
  crossing: 1
  gateUID: 9581e93b-ffa3-476b-ab33-8ee0fdb7520c
  marks: []
  message: step first
  phase: Running
  plan:
    artifacts:
    - name: web
      repo: registry.example/shop
      version: api-1
    serviceAccountName: promoter
    steps:
    - name: first
      patch:
        body:
        - op: add
          path: /spec/log/-
          value: first
        target:
          apiVersion: test.gate.sh/v1
          kind: Widget
          name: in-patch
        type: json
    - name: last
      patch:
        body:
        - op: add
          path: /spec/log/-
          value: last
        target:
          apiVersion: test.gate.sh/v1
          kind: Widget
          name: in-patch
        type: json
  startedAt: '2026-12-26T08:39:35Z'
  steps:
  - name: first
    phase: Running
    startedAt: '2026-12-26T08:39:35Z'
  - name: last
    phase: Pending
---
apiVersion: gate.sh/v1alpha1
kind: Passage
metadata:
  creationTimestamp: '2026-12-26T08:39:33Z'
  generation: 1
  name: in-wait-41cf6aed
  namespace: shop
  resourceVersion: '336'
  uid: 41e09029-2e6c-43ac-8f5c-01d918c81920
spec:
  actor: admin
  bundle: api-1
  gate: in-wait
status:
  bundleUID: 5d283eba-91cc-468e-a3eb-6ead72e3c5e9
  crossing: 1
  gateUID: 87c7cfd4-ee18-4a7a-b7ca-d728d71adb24
  marks:
  - apiVersion: test.gate.sh/v1
    kind: Widget
    name: in-wait
    namespace: shop
    resourceVersion: '333'
  message: 'step wait: waiting for Target1: Widget shop/go not found'
  phase: Running
  plan:
    artifacts:
    - name: web
      repo: registry.example/shop
      version: api-1
    serviceAccountName: promoter
    steps:
    - name: first
      patch:
        body:
        - op: add
          path: /spec/log/-
          value: first
        target:
          apiVersion: test.gate.sh/v1
          kind: Widget
          name: in-wait
        type: json
    - name: wait
      wait:
        targets:
        - selector:
            apiVersion: test.gate.sh/v1
            kind: Widget
            name: go
    - name: last
      patch:
        body:
        - op: add
          path: /spec/log/-
          value: last
        target:
          apiVersion: test.gate.sh/v1
          kind: Widget
          name: in-wait
        type: json
  startedAt: '2026-12-26T08:39:33Z'
  steps:
  - finishedAt: '2026-12-26T08:39:33Z'
    name: first
    phase: Succeeded
    startedAt: '2026-12-26T08:39:33Z'
  - message: 'waiting for Target1: Widget shop/go not found'
    name: wait
    phase: Running
    startedAt: '2026-12-26T08:39:33Z'
  - name: last
    phase: Pending
---
apiVersion: gate.sh/v1alpha1
kind: Passage
metadata:
  creationTimestamp: '2026-12-26T08:39:31Z'
  generation: 1
  name: rolled-back-fa8484a7
  namespace: shop
  resourceVersion: '302'
  uid: 40ad30f6-cba1-471a-a9e4-35ac78a1756b
spec:
  actor: admin
  bundle: v1
  gate: rolled-back
status:
  bundleUID: 94f625cb-40bf-4b81-92fd-ff91608c9053
  crossing: 3
  finishedAt: '2026-12-26T08:39:32Z'
  gateUID: 5e7343fd-72a9-4323-bac5-2ce495d68fe5
  marks:
  - apiVersion: test.gate.sh/v1
    kind: Widget
    name: rolled-back
    namespace: shop
    resourceVersion: '301'
  message: every step succeeded
  phase: Succeeded
  plan:
    artifacts:
    - name: web
      repo: registry.example/shop
      version: v1
    serviceAccountName: promoter
    steps:
    - name: deploy
      patch:
        body:
        - op: add
          path: /spec/log/-
          value: ${{ artifacts.web.version }}
        target:
          apiVersion: test.gate.sh/v1
          kind: Widget
          name: rolled-back
        type: json
  startedAt: '2026-12-26T08:39:32Z'
  steps:
  - finishedAt: '2026-12-26T08:39:32Z'
    name: deploy
    phase: Succeeded
    startedAt: '2026-12-26T08:39:32Z'
---
apiVersion: gate.sh/v1alpha1
kind: Passage
metadata:
  creationTimestamp: '2026-12-26T08:39:30Z'
  generation: 1
  labels:
    gate.sh/bundle: v1
    gate.sh/gate: rolled-back
  name: rolled-back-v1-81095c2335
  namespace: shop
  resourceVersion: '282'
  uid: be99ab40-d1b6-43f5-a562-bfb7b57c63a5
spec:
  actor: controller
  bundle: v1
  gate: rolled-back
status:
  bundleUID: 94f625cb-40bf-4b81-92fd-ff91608c9053
  crossing: 1
  finishedAt: '2026-12-26T08:39:30Z'
  gateUID: 5e7343fd-72a9-4323-bac5-2ce495d68fe5
  marks:
  - apiVersion: test.gate.sh/v1
    kind: Widget
    name: rolled-back
    namespace: shop
    resourceVersion: '281'
  message: every step succeeded
  phase: Succeeded
  plan:
    artifacts:
    - name: web
      repo: registry.example/shop
      version: v1
    serviceAccountName: promoter
    steps:
    - name: deploy
      patch:
        body:
        - op: add
          path: /spec/log/-
          value: ${{ artifacts.web.version }}
        target:
          apiVersion: test.gate.sh/v1
          kind: Widget
          name: rolled-back
        type: json
  startedAt: '2026-12-26T08:39:30Z'
  steps:
  - finishedAt: '2026-12-26T08:39:30Z'
    name: deploy
    phase: Succeeded
    startedAt: '2026-12-26T08:39:30Z'
---
apiVersion: gate.sh/v1alpha1
kind: Passage
metadata:
  creationTimestamp: '2026-12-26T08:39:31Z'
  generation: 1
  labels:
    gate.sh/bundle: v2
    gate.sh/gate: rolled-back
  name: rolled-back-v2-4eba1527cd
  namespace: shop
  resourceVersion: '293'
  uid: dc266563-6cdf-406d-938e-7cd1874932f6
spec:
  actor: controller
  bundle: v2
  gate: rolled-back
status:
  bundleUID: 6cbb56cd-cef6-4742-b1c4-3ad5cc1dc136
  crossing: 2
  finishedAt: '2026-12-26T08:39:31Z'
  gateUID: 5e7343fd-72a9-4323-bac5-2ce495d68fe5
  marks:
  - apiVersion: test.gate.sh/v1
    kind: Widget
    name: rolled-back
    namespace: shop
    resourceVersion: '292'
  message: every step succeeded
  phase: Succeeded
  plan:
    artifacts:
    - name: web
      repo: registry.example/shop
      version: v2
    serviceAccountName: promoter
    steps:
    - name: deploy
      patch:
        body:
        - op: add
          path: /spec/log/-
          value: ${{ artifacts.web.version }}
        target:
          apiVersion: test.gate.sh/v1
          kind: Widget
          name: rolled-back
        type: json
  startedAt: '2026-12-26T08:39:31Z'
  steps:
  - finishedAt: '2026-12-26T08:39:31Z'
    name: deploy
    phase: Succeeded
    startedAt: '2026-12-26T08:39:31Z'
---
apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: '2026-12-26T08:39:33Z'
  generation: 1
  labels:
    gate.sh/bundle: api-1
    gate.sh/gate: in-job
  name: in-job-migrate-b96aa01d02
  namespace: shop
  ownerReferences:
  - apiVersion: gate.sh/v1alpha1
    kind: Passage
    name: in-job-6d401a8b
    uid: 4ff9a216-0a1d-4a01-99ce-d296f7666482
  resourceVersion: '325'
  uid: 3f7630df-27ed-4d13-9a28-c5773a92d5ae
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 3f7630df-27ed-4d13-9a28-c5773a92d5ae
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 3f7630df-27ed-4d13-9a28-c5773a92d5ae
        batch.kubernetes.io/job-name: in-job-migrate-b96aa01d02
        controller-uid: 3f7630df-27ed-4d13-9a28-c5773a92d5ae
        job-name: in-job-migrate-b96aa01d02
    spec:
      containers:
      - image: job:api-1
        imagePullPolicy: IfNotPresent
        name: main
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status: {}
---
apiVersion: test.gate.sh/v1
kind: Widget
metadata:
  annotations:
    passage.gate.sh/in-job: in-job-6d401a8b/4ff9a216-0a1d-4a01-99ce-d296f7666482/first
  creationTimestamp: '2026-12-26T08:39:30Z'
  generation: 2
  name: in-job
  namespace: shop
  resourceVersion: '323'
  uid: 71347c8a-ee8a-47d7-907a-92d61683fb2c
spec:
  log:
  - first
---
apiVersion: test.gate.sh/v1
kind: Widget
metadata:
  annotations:
    passage.gate.sh/in-patch: in-patch-c9ffa38a/df6214c9-09fe-4f3b-b295-b9ff4d527969/first
  creationTimestamp: '2026-12-26T08:39:30Z'
  generation: 2
  name: in-patch
  namespace: shop
  resourceVersion: '352'
  uid: 45886d54-d4e0-4cd8-8c35-c266dbffd5c8
spec:
  log:
  - first
---
apiVersion: test.gate.sh/v1
kind: Widget
metadata:
  annotations:
    passage.gate.sh/in-wait: in-wait-41cf6aed/41e09029-2e6c-43ac-8f5c-01d918c81920/first
  creationTimestamp: '2026-12-26T08:39:30Z'
  generation: 2
  name: in-wait
  namespace: shop
  resourceVersion: '333'
  uid: 3c3d97b7-9785-4210-bc54-8950d93e3d36
spec:
  log:
  - first
---
apiVersion: test.gate.sh/v1
kind: Widget
metadata:
  creationTimestamp: '2026-12-26T08:39:32Z'
  generation: 1
  name: probe
  namespace: shop
  resourceVersion: '307'
  uid: 5c6d44bf-9ed6-4ea7-8f20-9023963c237f
spec: {}
status:
  phase: Healthy
---
apiVersion: test.gate.sh/v1
kind: Widget
metadata:
  annotations:
    passage.gate.sh/rolled-back: rolled-back-fa8484a7/40ad30f6-cba1-471a-a9e4-35ac78a1756b/deploy
  creationTimestamp: '2026-12-26T08:39:30Z'
  generation: 4
  name: rolled-back
  namespace: shop
  resourceVersion: '301'
  uid: 948d866d-6bde-487e-9f5c-556647744b8c
spec:
  log:
  - v1
  - v2
  - v1
