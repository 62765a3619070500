apiVersion: v1
kind: ConfigMap
metadata:
  creationTimestamp: '2026-12-26T08:39:27Z'
  name: present
  namespace: shop
  resourceVersion: '235'
  uid: bfa3c5ee-14d2-4ec3-9ffe-64f8d5d11679
---
apiVersion: gate.sh/v1alpha1
kind: Gate
metadata:
  creationTimestamp: '2026-12-26T08:39:27Z'
  generation: 1
  name: closed
  namespace: shop
  resourceVersion: '244'
  uid: 7d9e02a1-f135-4867-aeac-552b894f6a1f
spec:
  targets:
  - selector:
      apiVersion: v1
      kind: ConfigMap
      name: absent
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:39:27Z'
    message: 'waiting for Target1: ConfigMap shop/absent not found'
    observedGeneration: 1
    reason: GateConditionNotMet
    status: 'False'
    type: Opened
  - lastTransitionTime: '2026-12-26T08:39:27Z'
    message: 'waiting for Target1: ConfigMap shop/absent not found'
    observedGeneration: 1
    reason: GateConditionNotMet
    status: 'True'
    type: Closed
  - lastTransitionTime: '2026-12-26T08:39:27Z'
    message: 'waiting for Target1: ConfigMap shop/absent not found'
    observedGeneration: 1
    reason: GateConditionNotMet
    status: 'False'
    type: Ready
  consecutiveValidEvaluations: 0
  observedGeneration: 1
  state: Closed
  targetConditions:
  - lastTransitionTime: '2026-12-26T08:39:27Z'
    message: ConfigMap shop/absent not found
    observedGeneration: 1
    reason: ConditionNotMet
    status: 'False'
    type: Target1
---
apiVersion: gate.sh/v1alpha1
kind: Gate
metadata:
  creationTimestamp: '2026-12-26T08:39:27Z'
  generation: 1
  name: consolidated
  namespace: shop
  resourceVersion: '255'
  uid: fa1dd15a-2dc6-407d-8293-0693129f2a5d
spec:
  consolidation:
    count: 3
    delay: 1s
  targets:
  - selector:
      apiVersion: v1
      kind: ConfigMap
      name: present
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:39:29Z'
    message: the condition is met
    observedGeneration: 1
    reason: GateConditionMet
    status: 'True'
    type: Opened
  - lastTransitionTime: '2026-12-26T08:39:29Z'
    message: the condition is met
    observedGeneration: 1
    reason: GateConditionMet
    status: 'False'
    type: Closed
  - lastTransitionTime: '2026-12-26T08:39:29Z'
    message: the condition is met
    observedGeneration: 1
    reason: GateConditionMet
    status: 'True'
    type: Ready
  consecutiveValidEvaluations: 3
  observedGeneration: 1
  state: Opened
  targetConditions:
  - lastTransitionTime: '2026-12-26T08:39:27Z'
    message: ConfigMap shop/present exists
    observedGeneration: 1
    reason: ConditionMet
    status: 'True'
    type: Target1
---
apiVersion: gate.sh/v1alpha1
kind: Gate
metadata:
  creationTimestamp: '2026-12-26T08:39:27Z'
  generation: 1
  name: latched
  namespace: shop
  resourceVersion: '258'
  uid: 2e4b2e40-6933-467b-9b66-04a4d6eead6f
spec:
  latch: true
  targets:
  - selector:
      apiVersion: v1
      kind: ConfigMap
      name: once
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:39:27Z'
    message: latched open until the spec changes
    observedGeneration: 1
    reason: GateConditionMet
    status: 'True'
    type: Opened
  - lastTransitionTime: '2026-12-26T08:39:27Z'
    message: latched open until the spec changes
    observedGeneration: 1
    reason: GateConditionMet
    status: 'False'
    type: Closed
  - lastTransitionTime: '2026-12-26T08:39:27Z'
    message: latched open until the spec changes
    observedGeneration: 1
    reason: GateConditionMet
    status: 'True'
    type: Ready
  consecutiveValidEvaluations: 0
  latched: true
  observedGeneration: 1
  state: Opened
  targetConditions:
  - lastTransitionTime: '2026-12-26T08:39:29Z'
    message: ConfigMap shop/once not found
    observedGeneration: 1
    reason: ConditionNotMet
    status: 'False'
    type: Target1
---
apiVersion: gate.sh/v1alpha1
kind: Gate
metadata:
  annotations:
    gate.sh/override: Opened
    gate.sh/override-reason: hotfix
  creationTimestamp: '2026-12-26T08:39:27Z'
  generation: 1
  name: overridden
  namespace: shop
  resourceVersion: '246'
  uid: 5d72911c-ebfb-4c15-8aac-d9b85d4db261
spec:
  targets:
  - selector:
      apiVersion: v1
      kind: ConfigMap
      name: absent
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:39:27Z'
    message: 'opened by an override: hotfix'
    observedGeneration: 1
    reason: Overridden
    status: 'True'
    type: Opened
  - lastTransitionTime: '2026-12-26T08:39:27Z'
    message: 'opened by an override: hotfix'
    observedGeneration: 1
    reason: Overridden
    status: 'False'
    type: Closed
  - lastTransitionTime: '2026-12-26T08:39:27Z'
    message: 'opened by an override: hotfix'
    observedGeneration: 1
    reason: Overridden
    status: 'True'
    type: Ready
  consecutiveValidEvaluations: 0
  observedGeneration: 1
  state: Opened
  targetConditions:
  - lastTransitionTime: '2026-12-26T08:39:27Z'
    message: ConfigMap shop/absent not found
    observedGeneration: 1
    reason: ConditionNotMet
    status: 'False'
    type: Target1
---
apiVersion: gate.sh/v1alpha1
kind: Gate
metadata:
  creationTimestamp: '2026-12-26T08:39:27Z'
  generation: 1
  name: timed-out
  namespace: shop
  resourceVersion: '253'
  uid: 93cbd0dd-3e12-49dc-aeb8-904ec9633d79
spec:
  targets:
  - selector:
      apiVersion: v1
      kind: ConfigMap
      name: absent
  timeout: 1s
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:39:27Z'
    message: 'waiting for Target1: ConfigMap shop/absent not found'
    observedGeneration: 1
    reason: GateConditionNotMet
    status: 'False'
    type: Opened
  - lastTransitionTime: '2026-12-26T08:39:27Z'
    message: 'waiting for Target1: ConfigMap shop/absent not found'
    observedGeneration: 1
    reason: GateConditionNotMet
    status: 'True'
    type: Closed
  - lastTransitionTime: '2026-12-26T08:39:27Z'
    message: 'waiting for Target1: ConfigMap shop/absent not found'
    observedGeneration: 1
    reason: GateConditionNotMet
    status: 'False'
    type: Ready
  - lastTransitionTime: '2026-12-26T08:39:29Z'
    message: 'not opened within 1s; waiting for Target1: ConfigMap shop/absent not found'
    observedGeneration: 1
    reason: Timeout
    status: 'True'
    type: Stalled
  consecutiveValidEvaluations: 0
  observedGeneration: 1
  state: Closed
  targetConditions:
  - lastTransitionTime: '2026-12-26T08:39:27Z'
    message: ConfigMap shop/absent not found
    observedGeneration: 1
    reason: ConditionNotMet
    status: 'False'
    type: Target1
  waitingSince: '2026-12-26T08:39:28Z'
---
apiVersion: gate.sh/v1alpha1
kind: ClusterGate
metadata:
  creationTimestamp: '2026-12-26T08:39:27Z'
  generation: 1
  name: nested
  resourceVersion: '256'
  uid: f343ea98-f2d9-4f26-9369-060ff4e36b83
spec:
  targets:
  - selector:
      apiVersion: gate.sh/v1alpha1
      kind: Gate
      name: consolidated
      namespace: shop
    validators:
    - matchCondition:
        status: 'True'
        type: Opened
status:
  conditions:
  - lastTransitionTime: '2026-12-26T08:39:29Z'
    message: the condition is met
    observedGeneration: 1
    reason: GateConditionMet
    status: 'True'
    type: Opened
  - lastTransitionTime: '2026-12-26T08:39:29Z'
    message: the condition is met
    observedGeneration: 1
    reason: GateConditionMet
    status: 'False'
    type: Closed
  - lastTransitionTime: '2026-12-26T08:39:29Z'
    message: the condition is met
    observedGeneration: 1
    reason: GateConditionMet
    status: 'True'
    type: Ready
  consecutiveValidEvaluations: 1
  observedGeneration: 1
  state: Opened
  targetConditions:
  - lastTransitionTime: '2026-12-26T08:39:29Z'
    message: Gate shop/consolidated passes
    observedGeneration: 1
    reason: ConditionMet
    status: 'True'
    type: Target1
