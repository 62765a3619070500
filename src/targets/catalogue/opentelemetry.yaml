project: OpenTelemetry
rules:
  # statusReplicas is "ready/all". A sidecar has no pods of its own.
  - group: opentelemetry.io
    kinds: [OpenTelemetryCollector]
    ready: >-
      self.?spec.mode.orValue('') == 'sidecar' ? self.?status.version.orValue('') != '' :
      self.?status.scale.statusReplicas.orValue('').matches('^[1-9][0-9]*/[0-9]+$') &&
      self.?status.scale.statusReplicas.orValue('').split('/')[0] ==
      self.?status.scale.statusReplicas.orValue('').split('/')[1]
  - group: opentelemetry.io
    kinds: [Instrumentation]
    ready: "true"
