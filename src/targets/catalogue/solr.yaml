project: Apache Solr
rules:
  - group: solr.apache.org
    kinds: [SolrCloud]
    ready: >-
      has(self.?status.replicas) &&
      self.?status.replicas.orValue(0) == self.?spec.replicas.orValue(3) &&
      self.?status.readyReplicas.orValue(0) == self.?spec.replicas.orValue(3) &&
      self.?status.upToDateNodes.orValue(0) == self.?spec.replicas.orValue(3)
