project: KServe
rules:
  - group: serving.kserve.io
    kinds: [InferenceService]
    inProgress: condition('Stopped').status == 'True'
    failed: >-
      self.?status.modelStatus.transitionStatus.orValue('') in ['BlockedByFailedLoad',
      'InvalidSpec']
    ready: >-
      condition('Ready').status == 'True' &&
      self.?status.modelStatus.transitionStatus.orValue('UpToDate') == 'UpToDate'
    message: status.modelStatus.lastFailureInfo.message
  - group: serving.kserve.io
    kinds: [ServingRuntime, ClusterServingRuntime]
    ready: "true"
