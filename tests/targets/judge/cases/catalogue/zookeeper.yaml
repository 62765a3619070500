kind: zookeeper.pravega.io/v1beta1/ZookeeperCluster
object: {status: {readyReplicas: 3, conditions: [{type: PodsReady, status: "True"}, {type: Upgrading, status: "False"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  upgrading: {with: {status: {conditions: [{type: PodsReady, status: "True"}, {type: Upgrading, status: "True"}]}}}
  scaling: {with: {status: {readyReplicas: 2}}}
fails:
  its upgrade failed: {with: {status: {conditions: [{type: Error, status: "True", reason: UpgradeFailed}]}}}
