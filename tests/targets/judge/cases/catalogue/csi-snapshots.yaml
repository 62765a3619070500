kind: snapshot.storage.k8s.io/v1/VolumeSnapshot
object: {status: {readyToUse: true}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  an error that is retried: {with: {status: {readyToUse: false, error: {message: no space}}}}
---
kind: snapshot.storage.k8s.io/v1/VolumeSnapshotClass
passes:
  exists: {}
