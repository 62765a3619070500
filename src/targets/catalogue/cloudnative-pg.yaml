project: CloudNativePG
rules:
  - group: postgresql.cnpg.io
    kinds: [Cluster]
    inProgress: >-
      condition('cnpg.io/hibernation').status == 'True' ||
      metadata.?annotations['cnpg.io/hibernation'].orValue('') == 'on' ||
      metadata.?annotations['cnpg.io/reconciliationLoop'].orValue('') == 'disabled'
    failed: self.?status.phase.orValue('').contains('unrecoverable')
    ready: >-
      self.?status.phase.orValue('') == 'Cluster in healthy state' &&
      condition('Ready').status in ['', 'True'] &&
      self.?status.readyInstances.orValue(0) >= self.?spec.instances.orValue(1)
    message: status.phaseReason
  - group: postgresql.cnpg.io
    kinds: [Backup]
    failed: self.?status.phase.orValue('') == 'failed'
    ready: self.?status.phase.orValue('') == 'completed'
    message: status.error
  - group: postgresql.cnpg.io
    kinds: [Database, Publication, Subscription]
    ready: self.?status.applied.orValue(false)
    message: status.message
  - group: postgresql.cnpg.io
    kinds: [ScheduledBackup]
    inProgress: self.?spec.suspend.orValue(false)
    ready: "true"
  - group: postgresql.cnpg.io
    kinds: [ImageCatalog, ClusterImageCatalog]
    ready: "true"
