project: Velero
rules:
  - group: velero.io
    kinds: [Backup, Restore]
    failed: self.?status.phase.orValue('') in ['PartiallyFailed', 'Failed', 'FailedValidation']
    ready: self.?status.phase.orValue('') == 'Completed'
    message: status.failureReason
  - group: velero.io
    kinds: [Schedule]
    inProgress: self.?spec.paused.orValue(false)
    failed: self.?status.phase.orValue('') == 'FailedValidation'
    ready: self.?status.phase.orValue('') == 'Enabled'
  - group: velero.io
    kinds: [VolumeSnapshotLocation]
    ready: "true"
