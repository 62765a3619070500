project: Zalando Postgres Operator
rules:
  - group: acid.zalan.do
    kinds: [postgresql]
    failed: >-
      self.?status.PostgresClusterStatus.orValue('') in ['CreateFailed', 'UpdateFailed', 'Invalid']
    ready: self.?status.PostgresClusterStatus.orValue('') == 'Running'
