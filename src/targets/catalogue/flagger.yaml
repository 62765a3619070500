project: Flagger
rules:
  - group: flagger.app
    kinds: [Canary]
    inProgress: self.?spec.suspend.orValue(false)
    failed: self.?status.phase.orValue('') == 'Failed'
    ready: self.?status.phase.orValue('') in ['Succeeded', 'Initialized']
  - group: flagger.app
    kinds: [MetricTemplate, AlertProvider]
    ready: "true"
