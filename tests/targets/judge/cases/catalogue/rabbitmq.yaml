kind: rabbitmq.com/v1beta1/RabbitmqCluster
object: {status: {conditions: [{type: ClusterAvailable, status: "True"}, {type: AllReplicasReady, status: "True"}, {type: ReconcileSuccess, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  restarting: {with: {status: {conditions: [{type: ClusterAvailable, status: "True"}, {type: AllReplicasReady, status: "False"}, {type: ReconcileSuccess, status: "True"}]}}}
  a change is refused: {with: {status: {conditions: [{type: ClusterAvailable, status: "True"}, {type: AllReplicasReady, status: "True"}, {type: ReconcileSuccess, status: "False"}]}}}
