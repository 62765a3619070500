project: Spark Operator
rules:
  # SUBMISSION_FAILED is retried, and becomes FAILED once the retries are spent.
  - group: sparkoperator.k8s.io
    kinds: [SparkApplication]
    failed: self.?status.applicationState.state.orValue('') == 'FAILED'
    ready: self.?status.applicationState.state.orValue('') == 'COMPLETED'
    message: status.applicationState.errorMessage
  - group: sparkoperator.k8s.io
    kinds: [ScheduledSparkApplication]
    inProgress: self.?spec.suspend.orValue(false)
    failed: self.?status.scheduleState.orValue('') == 'FailedValidation'
    ready: self.?status.scheduleState.orValue('') == 'Scheduled'
    message: status.reason
