project: Pravega ZooKeeper
rules:
  - group: zookeeper.pravega.io
    kinds: [ZookeeperCluster]
    inProgress: condition('Upgrading').status == 'True' && condition('Error').status != 'True'
    failed: condition('Error').status == 'True'
    ready: >-
      condition('PodsReady').status == 'True' &&
      self.?status.readyReplicas.orValue(0) == self.?spec.replicas.orValue(3)
