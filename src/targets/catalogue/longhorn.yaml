project: Longhorn
rules:
  - group: longhorn.io
    kinds: [Volume]
    inProgress: >-
      self.?status.restoreRequired.orValue(false) ||
      condition('Scheduled').status == 'False'
    failed: self.?status.robustness.orValue('') == 'faulted'
    ready: >-
      self.?status.state.orValue('') == 'detached' ||
      self.?status.state.orValue('') == 'attached' &&
      self.?status.robustness.orValue('') == 'healthy'
