project: Humio
rules:
  - group: core.humio.com
    kinds: [HumioCluster]
    failed: self.?status.state.orValue('') == 'ConfigError'
    ready: self.?status.state.orValue('') == 'Running'
    message: status.message
  - group: core.humio.com
    kinds: [HumioAction, HumioAggregateAlert, HumioAlert, HumioFilterAlert, HumioIngestToken,
      HumioParser, HumioRepository, HumioScheduledSearch, HumioView]
    failed: self.?status.state.orValue('') == 'ConfigError'
    ready: self.?status.state.orValue('') == 'Exists'
