project: Crunchy Postgres
rules:
  - group: postgres-operator.crunchydata.com
    kinds: [PostgresCluster]
    inProgress: self.?spec.shutdown.orValue(false) || self.?spec.paused.orValue(false)
    ready: >-
      size(self.?status.instances.orValue([])) > 0 &&
      size(self.?status.instances.orValue([])) == size(self.?spec.instances.orValue([])) &&
      self.?spec.instances.orValue([]).all(wanted, self.?status.instances.orValue([]).exists(set,
      wanted.?name.orValue('') in ['', set.name] &&
      set.?readyReplicas.orValue(0) == wanted.?replicas.orValue(1) &&
      set.?updatedReplicas.orValue(0) == wanted.?replicas.orValue(1)))
