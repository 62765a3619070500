project: Argo CD
rules:
  - group: argoproj.io
    kinds: [ApplicationSet]
    inProgress: >-
      condition('ErrorOccurred').status == 'True' ||
      condition('RolloutProgressing').status == 'True'
    ready: >-
      condition('ResourcesUpToDate').status == 'True' &&
      self.?status.resources.orValue([]).all(app, app.?health.status.orValue('') == 'Healthy' &&
      app.?status.orValue('') == 'Synced')
  - group: argoproj.io
    kinds: [AppProject]
    ready: "true"
