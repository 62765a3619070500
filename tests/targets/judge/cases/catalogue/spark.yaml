kind: sparkoperator.k8s.io/v1beta2/SparkApplication
object: {status: {applicationState: {state: COMPLETED}}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  running: {with: {status: {applicationState: {state: RUNNING}}}}
fails:
  failed: {with: {status: {applicationState: {state: FAILED}}}}
---
kind: sparkoperator.k8s.io/v1beta2/ScheduledSparkApplication
object: {status: {scheduleState: Scheduled}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  validating: {with: {status: {scheduleState: Validating}}}
fails:
  failed: {with: {status: {scheduleState: FailedValidation}}}
