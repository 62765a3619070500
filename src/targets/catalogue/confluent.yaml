project: Confluent for Kubernetes
rules:
  - group: platform.confluent.io
    kinds: [Kafka, KRaftController, Zookeeper, Connect, ControlCenter, KsqlDB, SchemaRegistry,
      KafkaRestProxy]
    inProgress: condition('platform.confluent.io/rolling').status == 'True'
    ready: >-
      self.?status.phase.orValue('') == 'RUNNING' &&
      self.?status.readyReplicas.orValue(0) >= self.?status.replicas.orValue(0)
  - group: platform.confluent.io
    kinds: [Connector]
    ready: >-
      self.?status.state.orValue('') == 'CREATED' &&
      self.?status.connectorState.orValue('') == 'RUNNING' &&
      self.?status.failedTasksCount.orValue(0) == 0
  - group: platform.confluent.io
    kinds: [KafkaTopic]
    ready: self.?status.state.orValue('') == 'CREATED'
