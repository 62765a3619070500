project: Flux
rules:
  # They have had no status since v1beta3.
  - group: notification.toolkit.fluxcd.io
    kinds: [Alert, Provider]
    inProgress: self.?spec.suspend.orValue(false)
    ready: condition('Ready').status in ['', 'True']
