kind: trident.netapp.io/v1/TridentOrchestrator
object: {status: {status: Installed}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  updating: {with: {status: {status: Updating}}}
fails:
  failed: {with: {status: {status: Failed}}}
---
kind: trident.netapp.io/v1/TridentBackendConfig
object: {status: {phase: Bound, lastOperationStatus: Success}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  an update is refused: {with: {status: {lastOperationStatus: Failed}}}
fails:
  lost: {with: {status: {phase: Lost}}}
---
kind: protect.trident.netapp.io/v1/ExecHook
passes:
  exists: {}
waits:
  disabled: {with: {spec: {enabled: false}}}
