project: Jaeger
rules:
  - group: jaegertracing.io
    kinds: [Jaeger]
    failed: self.?status.phase.orValue('') == 'Failed'
    ready: self.?status.phase.orValue('') == 'Running'
