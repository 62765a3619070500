project: GitOps Promoter
rules:
  # Ready says only that the controller has run, so these rules also look at what it found.
  - group: promoter.argoproj.io
    kinds: [ChangeTransferPolicy]
    ready: >-
      condition('Ready').status == 'True' &&
      self.?status.active.dry.sha.orValue('') != '' &&
      self.?status.active.dry.sha.orValue('') == self.?status.proposed.dry.sha.orValue('') &&
      self.?status.active.commitStatuses.orValue([]).all(c, c.phase == 'success')
  - group: promoter.argoproj.io
    kinds: [PromotionStrategy]
    ready: >-
      condition('Ready').status == 'True' &&
      size(self.?status.environments.orValue([])) > 0 &&
      self.?status.environments.orValue([]).all(e, e.?active.dry.sha.orValue('') != '' &&
      e.?active.dry.sha == e.?proposed.dry.sha &&
      e.?active.commitStatuses.orValue([]).all(c, c.phase == 'success'))
  - group: promoter.argoproj.io
    kinds: [GitCommitStatus, TimedCommitStatus, WebRequestCommitStatus]
    ready: >-
      condition('Ready').status == 'True' &&
      size(self.?status.environments.orValue([])) +
      size(self.?status.promotionStrategyContext.phasePerBranch.orValue([])) > 0 &&
      self.?status.environments.orValue([]).all(e, e.?phase.orValue('') == 'success') &&
      self.?status.promotionStrategyContext.phasePerBranch.orValue([]).all(e, e.?phase.orValue('')
      == 'success')
  - group: promoter.argoproj.io
    kinds: [ArgoCDCommitStatus]
    ready: >-
      condition('Ready').status == 'True' &&
      self.?status.applicationsSelected.orValue([]).all(a, a.?phase.orValue('') == 'success')
  - group: promoter.argoproj.io
    kinds: [CommitStatus]
    ready: condition('Ready').status == 'True' && self.?status.phase.orValue('') == 'success'
