project: Percona
rules:
  # Their conditions are a history, in which an old error stays True.
  - group: pxc.percona.com
    kinds: [PerconaXtraDBCluster]
    inProgress: self.?spec.pause.orValue(false)
    ready: self.?status.state.orValue('') == 'ready'
  - group: psmdb.percona.com
    kinds: [PerconaServerMongoDB]
    inProgress: self.?spec.pause.orValue(false)
    ready: self.?status.state.orValue('') == 'ready'
    message: status.message
  - group: pgv2.percona.com
    kinds: [PerconaPGCluster]
    inProgress: self.?spec.pause.orValue(false)
    ready: self.?status.state.orValue('') == 'ready'
