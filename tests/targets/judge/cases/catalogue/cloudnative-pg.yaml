kind: postgresql.cnpg.io/v1/Cluster
object: {spec: {instances: 3}, status: {phase: Cluster in healthy state, readyInstances: 3, conditions: [{type: Ready, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  upgrading: {with: {status: {phase: Upgrading cluster}}}
  scaling: {with: {spec: {instances: 4}}}
  hibernated: {with: {status: {conditions: [{type: Ready, status: "True"}, {type: cnpg.io/hibernation, status: "True"}]}}}
  about to hibernate: {with: {metadata: {annotations: {cnpg.io/hibernation: "on"}}}}
fails:
  unrecoverable: {with: {status: {phase: Cluster is unrecoverable and needs manual intervention}}}
---
kind: postgresql.cnpg.io/v1/Backup
object: {status: {phase: completed}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  running: {with: {status: {phase: running}}}
fails:
  failed: {with: {status: {phase: failed}}}
---
kind: postgresql.cnpg.io/v1/Database
object: {status: {applied: true}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  refused: {with: {status: {applied: false}}}
---
kind: postgresql.cnpg.io/v1/ScheduledBackup
passes:
  exists: {}
waits:
  suspended: {with: {spec: {suspend: true}}}
---
kind: postgresql.cnpg.io/v1/ImageCatalog
passes:
  exists: {}
