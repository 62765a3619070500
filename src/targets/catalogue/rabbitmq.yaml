project: RabbitMQ
rules:
  - group: rabbitmq.com
    kinds: [RabbitmqCluster]
    ready: >-
      condition('ClusterAvailable').status == 'True' &&
      condition('AllReplicasReady').status == 'True' &&
      condition('ReconcileSuccess').status in ['', 'True']
