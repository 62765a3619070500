kind: postgres-operator.crunchydata.com/v1beta1/PostgresCluster
object: {spec: {instances: [{name: a, replicas: 2}]}, status: {instances: [{name: a, readyReplicas: 2, updatedReplicas: 2}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  updating: {with: {status: {instances: [{name: a, readyReplicas: 2, updatedReplicas: 1}]}}}
  shut down: {with: {spec: {shutdown: true}}}
