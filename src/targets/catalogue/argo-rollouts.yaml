project: Argo Rollouts
rules:
  # Available stays True all through a canary, so the phase decides. Before 1.0 there is none. With
  # workloadRef the pod template is in a Deployment, whose generation is tracked apart.
  - group: argoproj.io
    kinds: [Rollout]
    inProgress: >-
      self.?spec.paused.orValue(false) ||
      has(self.?spec.workloadRef) &&
      metadata.?annotations['rollout.argoproj.io/workload-generation'].orValue(self.?status.workloadObservedGeneration.orValue(''))
      != self.?status.workloadObservedGeneration.orValue('')
    failed: >-
      self.?status.phase.orValue('') == 'Degraded' ||
      !has(self.?status.phase) &&
      (condition('InvalidSpec').status == 'True' ||
      condition('Progressing').reason in ['RolloutAborted', 'ProgressDeadlineExceeded'])
    ready: >-
      has(self.?status.phase) ? self.?status.phase.orValue('') == 'Healthy' :
      has(self.?status.observedGeneration) &&
      size(self.?status.pauseConditions.orValue([])) == 0 &&
      self.?status.updatedReplicas.orValue(0) == self.?spec.replicas.orValue(1) &&
      self.?status.availableReplicas.orValue(0) >= self.?spec.replicas.orValue(1) &&
      self.?status.currentPodHash.orValue('') != '' &&
      (has(self.?spec.strategy.blueGreen) ?
      self.?status.blueGreen.activeSelector.orValue('') == self.?status.currentPodHash.orValue('') :
      self.?status.replicas.orValue(0) == self.?status.updatedReplicas.orValue(0) &&
      self.?status.currentPodHash.orValue('') in [self.?status.stableRS.orValue(''),
      self.?status.canary.stableRS.orValue('')])
    message: status.message
  # A background run that is stopped is Successful whether its Rollout was promoted or aborted. Only
  # the Rollout tells which.
  - group: argoproj.io
    kinds: [AnalysisRun, Experiment]
    failed: self.?status.phase.orValue('') in ['Failed', 'Error']
    ready: self.?status.phase.orValue('') == 'Successful'
    message: status.message
  - group: argoproj.io
    kinds: [AnalysisTemplate, ClusterAnalysisTemplate]
    ready: "true"
