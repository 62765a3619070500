project: Gardener
rules:
  - group: core.gardener.cloud
    kinds: [Shoot]
    inProgress: >-
      self.?status.hibernated.orValue(false) ||
      self.?spec.hibernation.enabled.orValue(false)
    failed: self.?status.lastOperation.state.orValue('') == 'Failed'
    ready: >-
      self.?status.lastOperation.state.orValue('') == 'Succeeded' &&
      condition('APIServerAvailable').status == 'True' &&
      self.?status.conditions.orValue([]).all(c, c.status == 'True')
    message: status.lastOperation.description
