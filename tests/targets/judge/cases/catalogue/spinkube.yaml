kind: core.spinkube.dev/v1alpha1/SpinApp
object: {spec: {replicas: 2}, status: {readyReplicas: 2, conditions: [{type: Available, status: "True"}, {type: Progressing, status: "True", reason: NewReplicaSetAvailable}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  updating: {with: {status: {conditions: [{type: Available, status: "True"}, {type: Progressing, status: "True", reason: ReplicaSetUpdated}]}}}
  scaling: {with: {status: {readyReplicas: 1}}}
fails:
  timed out: {with: {status: {conditions: [{type: Available, status: "True"}, {type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]}}}
