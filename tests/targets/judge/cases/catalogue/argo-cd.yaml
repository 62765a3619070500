kind: argoproj.io/v1alpha1/ApplicationSet
object: {status: {resources: [{name: a, status: Synced, health: {status: Healthy}}], conditions: [{type: ResourcesUpToDate, status: "True"}]}}
passes:
  healthy: {}
  before resources were listed: {with: {status: {resources: null}}}
waits:
  new: {with: {status: null}}
  rolling: {with: {status: {conditions: [{type: ResourcesUpToDate, status: "True"}, {type: RolloutProgressing, status: "True"}]}}}
  a generator fails: {with: {status: {conditions: [{type: ResourcesUpToDate, status: "True"}, {type: ErrorOccurred, status: "True"}]}}}
  an Application is degraded: {with: {status: {resources: [{name: a, status: Synced, health: {status: Degraded}}]}}}
  an Application is not synced: {with: {status: {resources: [{name: a, status: OutOfSync, health: {status: Healthy}}]}}}
  an Application is new: {with: {status: {resources: [{name: a}]}}}
---
kind: argoproj.io/v1alpha1/AppProject
passes:
  exists: {}
