project: OpenShift
rules:
  - group: apps.openshift.io
    kinds: [DeploymentConfig]
    failed: condition('Progressing').reason == 'ProgressDeadlineExceeded'
    ready: >-
      has(self.?status.observedGeneration) &&
      self.?status.replicas.orValue(0) == self.?spec.replicas.orValue(1) &&
      self.?status.updatedReplicas.orValue(0) == self.?spec.replicas.orValue(1) &&
      self.?status.availableReplicas.orValue(0) == self.?spec.replicas.orValue(1) &&
      (self.?spec.replicas.orValue(1) == 0 || condition('Available').status == 'True' &&
      condition('Progressing').reason == 'NewReplicationControllerAvailable')
  - group: route.openshift.io
    kinds: [Route]
    ready: >-
      size(self.?status.ingress.orValue([])) > 0 &&
      self.?status.ingress.orValue([]).all(router, router.?conditions.orValue([]).exists(c, c.type
      == 'Admitted' &&
      c.status == 'True'))
  - group: build.openshift.io
    kinds: [Build]
    failed: self.?status.phase.orValue('') in ['Failed', 'Error', 'Cancelled']
    ready: self.?status.phase.orValue('') == 'Complete'
    message: status.message
  - group: build.openshift.io
    kinds: [BuildConfig]
    ready: "true"
  - group: machineconfiguration.openshift.io
    kinds: [MachineConfigPool]
    inProgress: >-
      self.?spec.paused.orValue(false) ||
      condition('Updating').status == 'True' ||
      condition('Degraded').status == 'True'
    ready: >-
      condition('Updated').status == 'True' &&
      self.?status.readyMachineCount.orValue(0) == self.?status.machineCount.orValue(0)
