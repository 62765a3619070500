project: VictoriaMetrics
rules:
  # Releases differ in the name of the field.
  - group: operator.victoriametrics.com
    ready: >-
      self.?status.updateStatus.or(self.?status.clusterStatus).orValue(self.?status.status.orValue(''))
      == 'operational'
    message: status.reason
