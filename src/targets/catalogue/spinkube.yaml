project: SpinKube
rules:
  # Its conditions are copies of those of its Deployment.
  - group: core.spinkube.dev
    kinds: [SpinApp]
    failed: condition('Progressing').reason == 'ProgressDeadlineExceeded'
    ready: >-
      condition('Available').status == 'True' &&
      condition('Progressing').reason == 'NewReplicaSetAvailable' &&
      (self.?spec.enableAutoscaling.orValue(false) ||
      self.?status.readyReplicas.orValue(0) == self.?spec.replicas.orValue(1))
