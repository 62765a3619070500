kind: kafka.strimzi.io/v1beta2/KafkaConnector
object: {status: {connectorStatus: {connector: {state: RUNNING}, tasks: [{state: RUNNING}]}, conditions: [{type: Ready, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  a task has failed: {with: {status: {connectorStatus: {tasks: [{state: FAILED}]}}}}
  paused: {with: {status: {connectorStatus: {connector: {state: PAUSED}}}}}
  refused: {with: {status: {conditions: [{type: NotReady, status: "True"}]}}}
