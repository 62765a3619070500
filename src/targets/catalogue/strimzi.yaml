project: Strimzi
rules:
  - group: kafka.strimzi.io
    kinds: [KafkaConnector]
    inProgress: >-
      condition('NotReady').status == 'True' ||
      condition('ReconciliationPaused').status == 'True'
    ready: >-
      condition('Ready').status == 'True' &&
      self.?status.connectorStatus.connector.state.orValue('RUNNING') == 'RUNNING' &&
      self.?status.connectorStatus.tasks.orValue([]).all(task, task.state == 'RUNNING')
