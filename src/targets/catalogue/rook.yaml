project: Rook
rules:
  - group: ceph.rook.io
    kinds: [CephCluster]
    ready: >-
      self.?status.phase.orValue('') in ['Ready', 'Connected'] &&
      self.?status.ceph.health.orValue('') == 'HEALTH_OK'
    message: status.message
  - group: ceph.rook.io
    kinds: [CephObjectStore, CephBlockPool, CephFilesystem]
    ready: self.?status.phase.orValue('') in ['Ready', 'Connected']
    message: status.message
  - group: cassandra.rook.io
    kinds: [Cluster]
    ready: >-
      size(self.?status.racks.orValue({})) > 0 &&
      self.?spec.datacenter.racks.orValue([]).all(rack,
      self.?status.racks[rack.name].readyMembers.orValue(0) == rack.members)
