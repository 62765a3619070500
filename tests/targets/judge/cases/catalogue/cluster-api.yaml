kind: cluster.x-k8s.io/v1beta2/Cluster
object: {status: {phase: Provisioned, conditions: [{type: Available, status: "True"}]}}
passes:
  healthy: {}
  v1beta1: {with: {status: {conditions: [{type: Ready, status: "True"}]}}}
waits:
  new: {with: {status: null}}
  provisioning: {with: {status: {phase: Provisioning}}}
  upgrading: {with: {status: {conditions: [{type: Available, status: "True"}, {type: RollingOut, status: "True"}]}}}
  its topology is pending: {with: {status: {conditions: [{type: Available, status: "True"}, {type: TopologyReconciled, status: "False"}]}}}
  paused: {with: {spec: {paused: true}}}
fails:
  failed: {with: {status: {phase: Failed}}}
---
kind: cluster.x-k8s.io/v1beta2/Machine
object: {status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  provisioning: {with: {status: {phase: Provisioned}}}
  unhealthy: {with: {status: {conditions: [{type: Ready, status: "False"}]}}}
fails:
  failed: {with: {status: {phase: Failed}}}
---
kind: cluster.x-k8s.io/v1beta2/MachineDeployment
object: {spec: {replicas: 2}, status: {phase: Running, replicas: 2, readyReplicas: 2, upToDateReplicas: 2, conditions: [{type: Available, status: "True"}]}}
passes:
  healthy: {}
  v1beta1: {with: {status: {upToDateReplicas: null, updatedReplicas: 2}}}
waits:
  new: {with: {status: null}}
  available and rolling out: {with: {status: {conditions: [{type: Available, status: "True"}, {type: RollingOut, status: "True"}]}}}
  one machine is old: {with: {status: {upToDateReplicas: 1}}}
fails:
  failed: {with: {status: {phase: Failed}}}
---
kind: cluster.x-k8s.io/v1beta2/MachinePool
object: {status: {phase: Running, replicas: 2, readyReplicas: 2}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  scaling: {with: {status: {phase: ScalingUp}}}
  a node is not ready: {with: {status: {readyReplicas: 1}}}
fails:
  failed: {with: {status: {phase: Failed}}}
---
kind: cluster.x-k8s.io/v1beta2/MachineSet
object: {status: {observedGeneration: 2, replicas: 1, readyReplicas: 1}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  scaling: {with: {status: {readyReplicas: 0}}}
---
kind: cluster.x-k8s.io/v1beta2/MachineHealthCheck
object: {status: {expectedMachines: 3, currentHealthy: 3}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  a machine is unhealthy: {with: {status: {currentHealthy: 2}}}
---
kind: cluster.x-k8s.io/v1beta2/MachineDrainRule
passes:
  exists: {}
---
kind: addons.cluster.x-k8s.io/v1beta2/ClusterResourceSet
object: {status: {conditions: [{type: ResourcesApplied, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  not ResourcesApplied: {with: {status: {conditions: [{type: ResourcesApplied, status: "False"}]}}}
---
kind: controlplane.cluster.x-k8s.io/v1beta2/KubeadmControlPlane
object: {spec: {replicas: 3}, status: {replicas: 3, readyReplicas: 3, upToDateReplicas: 3, conditions: [{type: Available, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  upgrading: {with: {status: {replicas: 4, upToDateReplicas: 1}}}
fails:
  failed: {with: {status: {failureReason: InvalidConfiguration}}}
