project: Koperator
rules:
  - group: kafka.banzaicloud.io
    kinds: [KafkaCluster]
    ready: >-
      self.?status.state.orValue('') == 'ClusterRunning' &&
      size(self.?status.brokersState.orValue({})) >= size(self.?spec.brokers.orValue([])) &&
      self.?status.brokersState.orValue({}).all(id,
      status.brokersState[id].?configurationState.orValue('') == 'ConfigInSync')
