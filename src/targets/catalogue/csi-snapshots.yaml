project: CSI snapshots
rules:
  - group: snapshot.storage.k8s.io
    kinds: [VolumeSnapshot, VolumeSnapshotContent]
    ready: self.?status.readyToUse.orValue(false)
    message: status.error.message
  - group: snapshot.storage.k8s.io
    kinds: [VolumeSnapshotClass]
    ready: "true"
