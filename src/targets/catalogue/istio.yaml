project: Istio
rules:
  # Istio writes no status unless that is turned on.
  - &rule
    group: networking.istio.io
    ready: >-
      condition('Reconciled').status in ['', 'True'] &&
      !self.?status.validationMessages.orValue([]).exists(m, m.?level.orValue('') in ['ERROR', 3])
  - {<<: *rule, group: security.istio.io}
  - {<<: *rule, group: telemetry.istio.io}
  - {<<: *rule, group: extensions.istio.io}
