project: Koperator
rules:
  - group: kafka.banzaicloud.io
    kinds: [KafkaCluster]
    ready: >-
      self.?status.state.orValue('') == 'ClusterRunning' &&
      self.?status.cruiseControlTopicStatus.orValue('') != 'CruiseControlTopicNotReady' &&
      size(self.?status.brokersState.orValue({})) == size(self.?spec.brokers.orValue([])) &&
      self.?status.brokersState.orValue({}).map(id, status.brokersState[id]).all(broker,
      broker.?configurationState.orValue('') == 'ConfigInSync' &&
      broker.?perBrokerConfigurationState.orValue('') in ['', 'PerBrokerConfigInSync'] &&
      broker.?rackAwarenessState.orValue('') != 'WaitingForRackAwareness' &&
      broker.?gracefulActionState.cruiseControlState.orValue('Succeeded').endsWith('Succeeded'))
