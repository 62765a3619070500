kind: work.karmada.io/v1alpha2/ResourceBinding
object: {status: {schedulerObservedGeneration: 2, aggregatedStatus: [{applied: true, health: Healthy}], conditions: [{type: Scheduled, status: "True"}, {type: FullyApplied, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  not scheduled again yet: {with: {status: {schedulerObservedGeneration: 1}}}
  applying: {with: {status: {conditions: [{type: Scheduled, status: "True"}, {type: FullyApplied, status: "False"}]}}}
  unhealthy in one cluster: {with: {status: {aggregatedStatus: [{health: Healthy}, {health: Unhealthy}]}}}
---
kind: policy.karmada.io/v1alpha1/PropagationPolicy
passes:
  exists: {}
