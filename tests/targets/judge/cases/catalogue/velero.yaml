kind: velero.io/v1/Backup
object: {status: {phase: Completed}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  inprogress: {with: {status: {phase: InProgress}}}
fails:
  failed: {with: {status: {phase: PartiallyFailed}}}
---
kind: velero.io/v1/Schedule
object: {status: {phase: Enabled}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  pending: {with: {status: {phase: Pending}}}
fails:
  failed: {with: {status: {phase: FailedValidation}}}
---
kind: velero.io/v1/VolumeSnapshotLocation
passes:
  exists: {}
