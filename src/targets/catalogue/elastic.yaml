project: Elastic Cloud on Kubernetes
rules:
  # It can be green with a node missing. CEL has no sum, so the nodes of the first four sets are
  # counted.
  - group: elasticsearch.k8s.elastic.co
    kinds: [Elasticsearch]
    failed: self.?status.phase.orValue('') == 'Invalid'
    ready: >-
      self.?status.phase.orValue('') == 'Ready' &&
      self.?status.health.orValue('') == 'green' &&
      condition('ReconciliationComplete').status in ['', 'True'] &&
      condition('RunningDesiredVersion').status in ['', 'True'] &&
      self.?status.availableNodes.orValue(0) >= self.?spec.nodeSets[0].count.orValue(0) +
      self.?spec.nodeSets[1].count.orValue(0) + self.?spec.nodeSets[2].count.orValue(0) +
      self.?spec.nodeSets[3].count.orValue(0)
  - group: logstash.k8s.elastic.co
    kinds: [Logstash]
    ready: >-
      self.?status.availableNodes.orValue(0) >= self.?status.expectedNodes.orValue(0) &&
      (has(self.?status.health) ? self.?status.health.orValue('') == 'green' :
      self.?status.expectedNodes.orValue(0) > 0)
