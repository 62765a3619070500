project: Cluster API
rules:
  - group: cluster.x-k8s.io
    kinds: [Cluster]
    inProgress: >-
      self.?spec.paused.orValue(false) ||
      condition('Paused').status == 'True' ||
      condition('RollingOut').status == 'True' ||
      condition('ScalingUp').status == 'True' ||
      condition('ScalingDown').status == 'True' ||
      condition('Remediating').status == 'True' ||
      condition('TopologyReconciled').status == 'False'
    failed: >-
      self.?status.phase.orValue('') == 'Failed' ||
      self.?status.failureReason.orValue('') != ''
    ready: >-
      self.?status.phase.orValue('') == 'Provisioned' &&
      (condition('Available').status == 'True' || condition('Ready').status == 'True')
    message: status.failureMessage
  - group: cluster.x-k8s.io
    kinds: [Machine]
    inProgress: condition('Paused').status == 'True' || condition('Updating').status == 'True'
    failed: >-
      self.?status.phase.orValue('') == 'Failed' ||
      self.?status.failureReason.orValue('') != ''
    ready: self.?status.phase.orValue('') == 'Running' && condition('Ready').status in ['', 'True']
    message: status.failureMessage
  - group: cluster.x-k8s.io
    kinds: [MachineDeployment]
    inProgress: >-
      self.?spec.paused.orValue(false) ||
      condition('Paused').status == 'True' ||
      condition('RollingOut').status == 'True' ||
      condition('ScalingUp').status == 'True' ||
      condition('ScalingDown').status == 'True' ||
      condition('Remediating').status == 'True'
    failed: >-
      self.?status.phase.orValue('') == 'Failed' ||
      self.?status.failureReason.orValue('') != ''
    ready: >-
      self.?status.phase.orValue('') == 'Running' &&
      condition('Available').status in ['', 'True'] &&
      self.?status.replicas.orValue(0) == self.?spec.replicas.orValue(1) &&
      self.?status.readyReplicas.orValue(0) == self.?spec.replicas.orValue(1) &&
      self.?status.upToDateReplicas.orValue(self.?status.updatedReplicas.orValue(0)) ==
      self.?spec.replicas.orValue(1)
  - group: cluster.x-k8s.io
    kinds: [MachinePool]
    inProgress: >-
      self.?spec.paused.orValue(false) ||
      condition('Paused').status == 'True' ||
      condition('RollingOut').status == 'True' ||
      condition('ScalingUp').status == 'True' ||
      condition('ScalingDown').status == 'True' ||
      condition('Remediating').status == 'True'
    failed: >-
      self.?status.phase.orValue('') == 'Failed' ||
      self.?status.failureReason.orValue('') != ''
    ready: >-
      self.?status.phase.orValue('') == 'Running' &&
      condition('Ready').status in ['', 'True'] &&
      condition('Available').status in ['', 'True'] &&
      self.?status.readyReplicas.orValue(0) >= self.?status.replicas.orValue(0)
    message: status.failureMessage
  - group: cluster.x-k8s.io
    kinds: [MachineSet]
    inProgress: >-
      self.?spec.paused.orValue(false) ||
      condition('Paused').status == 'True' ||
      condition('RollingOut').status == 'True' ||
      condition('ScalingUp').status == 'True' ||
      condition('ScalingDown').status == 'True' ||
      condition('Remediating').status == 'True'
    ready: >-
      has(self.?status.observedGeneration) &&
      self.?status.replicas.orValue(0) == self.?spec.replicas.orValue(1) &&
      self.?status.readyReplicas.orValue(0) == self.?spec.replicas.orValue(1)
  - group: cluster.x-k8s.io
    kinds: [MachineHealthCheck]
    inProgress: condition('Paused').status == 'True'
    ready: >-
      has(self.?status.expectedMachines) &&
      self.?status.currentHealthy.orValue(0) == self.?status.expectedMachines.orValue(0)
  - group: cluster.x-k8s.io
    kinds: [MachineDrainRule]
    ready: "true"
  - group: addons.cluster.x-k8s.io
    kinds: [ClusterResourceSet]
    ready: condition('ResourcesApplied').status == 'True'
  - group: controlplane.cluster.x-k8s.io
    kinds: [KubeadmControlPlane]
    inProgress: >-
      self.?spec.paused.orValue(false) ||
      condition('Paused').status == 'True' ||
      condition('RollingOut').status == 'True' ||
      condition('ScalingUp').status == 'True' ||
      condition('ScalingDown').status == 'True' ||
      condition('Remediating').status == 'True'
    failed: self.?status.failureReason.orValue('') != ''
    ready: >-
      condition('Available').status == 'True' &&
      condition('Ready').status in ['', 'True'] &&
      self.?status.replicas.orValue(0) == self.?spec.replicas.orValue(1) &&
      self.?status.readyReplicas.orValue(0) == self.?spec.replicas.orValue(1) &&
      self.?status.upToDateReplicas.orValue(self.?status.updatedReplicas.orValue(0)) ==
      self.?spec.replicas.orValue(1)
    message: status.failureMessage
