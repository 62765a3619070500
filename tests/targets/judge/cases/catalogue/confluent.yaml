kind: platform.confluent.io/v1beta1/Kafka
object: {status: {phase: RUNNING, replicas: 3, readyReplicas: 3}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  provisioning: {with: {status: {phase: PROVISIONING}}}
  a pod is down: {with: {status: {readyReplicas: 2}}}
  rolling: {with: {status: {conditions: [{type: platform.confluent.io/rolling, status: "True"}]}}}
---
kind: platform.confluent.io/v1beta1/Connector
object: {status: {state: CREATED, connectorState: RUNNING}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  a task has failed: {with: {status: {failedTasksCount: 1}}}
  paused: {with: {status: {connectorState: PAUSED}}}
---
kind: platform.confluent.io/v1beta1/KafkaTopic
object: {status: {state: CREATED}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  error: {with: {status: {state: ERROR}}}
