kind: argoproj.io/v1alpha1/Rollout
object: {status: {observedGeneration: "2", phase: Healthy, replicas: 1, updatedReplicas: 1, availableReplicas: 1, currentPodHash: b, stableRS: b, conditions: [{type: Available, status: "True"}]}}
passes:
  healthy: {}
  no phase: {with: {status: {phase: null}}}
waits:
  new: {with: {status: null}}
  stale: {with: {status: {observedGeneration: "1"}}}
  available in mid-canary: {with: {status: {phase: Paused}}}
  paused: {with: {spec: {paused: true}}}
  its workload changed: {with: {metadata: {annotations: {rollout.argoproj.io/workload-generation: "5"}}, spec: {workloadRef: {name: shop}}, status: {workloadObservedGeneration: "4"}}}
  no phase, in mid-canary: {with: {status: {phase: null, stableRS: a}}}
  no phase, before the switch: {with: {spec: {strategy: {blueGreen: {activeService: web}}}, status: {phase: null, blueGreen: {activeSelector: a}}}}
fails:
  aborted: {with: {status: {phase: Degraded}}}
  no phase, aborted: {with: {status: {phase: null, conditions: [{type: Progressing, status: "False", reason: RolloutAborted}]}}}
---
kind: argoproj.io/v1alpha1/AnalysisRun
object: {status: {phase: Successful}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  inconclusive: {with: {status: {phase: Inconclusive}}}
fails:
  failed: {with: {status: {phase: Failed}}}
---
kind: argoproj.io/v1alpha1/AnalysisTemplate
passes:
  exists: {}
