project: Karmada
rules:
  # A binding that only follows others, as their dependency, is never Scheduled.
  - group: work.karmada.io
    kinds: [ResourceBinding, ClusterResourceBinding]
    inProgress: >-
      has(self.?status.schedulerObservedGeneration) &&
      self.?status.schedulerObservedGeneration.orValue(0) < metadata.?generation.orValue(0)
    ready: >-
      condition('Scheduled').status in ['', 'True'] &&
      condition('FullyApplied').status == 'True' &&
      self.?status.aggregatedStatus.orValue([]).all(cluster, cluster.?health.orValue('') ==
      'Healthy')
  - group: policy.karmada.io
    kinds: [PropagationPolicy, ClusterPropagationPolicy, OverridePolicy, ClusterOverridePolicy]
    ready: "true"
