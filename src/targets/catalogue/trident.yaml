project: NetApp Trident
rules:
  - group: trident.netapp.io
    kinds: [TridentOrchestrator]
    failed: self.?status.status.orValue('') in ['Failed', 'Error']
    ready: self.?status.status.orValue('') == 'Installed'
    message: status.message
  - group: trident.netapp.io
    kinds: [TridentBackendConfig]
    failed: self.?status.phase.orValue('') == 'Lost'
    ready: >-
      self.?status.phase.orValue('') == 'Bound' &&
      self.?status.lastOperationStatus.orValue('') == 'Success'
    message: status.message
  - &exechook
    group: protect.trident.netapp.io
    kinds: [ExecHook, Schedule]
    ready: self.?spec.enabled.orValue(true)
  - {<<: *exechook, group: astra.netapp.io}
