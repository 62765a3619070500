project: OpenSearch
rules:
  - &opensearchcluster
    group: opensearch.opster.io
    kinds: [OpenSearchCluster]
    ready: >-
      self.?status.phase.orValue('') == 'RUNNING' &&
      self.?status.health.orValue('') == 'green'
  - {<<: *opensearchcluster, group: opensearch.org}
