kind: ceph.rook.io/v1/CephCluster
object: {status: {phase: Ready, ceph: {health: HEALTH_OK}}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  upgrading: {with: {status: {phase: Progressing}}}
  a warning: {with: {status: {ceph: {health: HEALTH_WARN}}}}
  an error: {with: {status: {phase: Failure}}}
---
kind: ceph.rook.io/v1/CephObjectStore
object: {status: {phase: Ready}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  progressing: {with: {status: {phase: Progressing}}}
---
kind: cassandra.rook.io/v1alpha1/Cluster
object: {spec: {datacenter: {racks: [{name: a, members: 3}]}}, status: {racks: {a: {members: 3, readyMembers: 3}}}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  scaling: {with: {status: {racks: {a: {readyMembers: 2}}}}}
