kind: serving.kserve.io/v1beta1/InferenceService
object: {status: {modelStatus: {transitionStatus: UpToDate}, conditions: [{type: Ready, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  loading a new model: {with: {status: {modelStatus: {transitionStatus: InProgress}}}}
  stopped: {with: {status: {conditions: [{type: Ready, status: "True"}, {type: Stopped, status: "True"}]}}}
fails:
  the new model does not load: {with: {status: {modelStatus: {transitionStatus: BlockedByFailedLoad}}}}
---
kind: serving.kserve.io/v1alpha1/ServingRuntime
passes:
  exists: {}
