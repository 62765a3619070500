kind: apps.openshift.io/v1/DeploymentConfig
object: {spec: {replicas: 2}, status: {observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2, conditions: [{type: Available, status: "True"}, {type: Progressing, status: "True", reason: NewReplicationControllerAvailable}]}}
passes:
  healthy: {}
  scaled to zero: {with: {spec: {replicas: 0}, status: {replicas: 0, updatedReplicas: 0, availableReplicas: 0, conditions: [{type: Available, status: "False"}]}}}
waits:
  new: {with: {status: null}}
  available with one of two updated: {with: {status: {updatedReplicas: 1}}}
  a hook still runs: {with: {status: {conditions: [{type: Available, status: "True"}, {type: Progressing, status: "True", reason: ReplicationControllerUpdated}]}}}
fails:
  timed out: {with: {status: {conditions: [{type: Available, status: "True"}, {type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]}}}
---
kind: route.openshift.io/v1/Route
object: {status: {ingress: [{conditions: [{type: Admitted, status: "True"}]}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  its host is taken: {with: {status: {ingress: [{conditions: [{type: Admitted, status: "False"}]}]}}}
---
kind: build.openshift.io/v1/Build
object: {status: {phase: Complete}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  running: {with: {status: {phase: Running}}}
fails:
  failed: {with: {status: {phase: Failed}}}
---
kind: build.openshift.io/v1/BuildConfig
passes:
  exists: {}
---
kind: machineconfiguration.openshift.io/v1/MachineConfigPool
object: {status: {machineCount: 3, readyMachineCount: 3, conditions: [{type: Updated, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  updating: {with: {status: {conditions: [{type: Updated, status: "False"}, {type: Updating, status: "True"}]}}}
  degraded: {with: {status: {conditions: [{type: Updated, status: "True"}, {type: Degraded, status: "True"}]}}}
