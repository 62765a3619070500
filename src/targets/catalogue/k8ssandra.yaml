project: K8ssandra
rules:
  - group: cassandra.datastax.com
    kinds: [CassandraDatacenter]
    inProgress: self.?spec.stopped.orValue(false)
    failed: condition('Valid').status == 'False'
    ready: >-
      condition('Ready').status == 'True' &&
      self.?status.cassandraOperatorProgress.orValue('') == 'Ready'
