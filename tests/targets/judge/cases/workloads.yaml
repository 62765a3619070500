kind: apps/v1/Deployment
object:
  spec: {replicas: 3, progressDeadlineSeconds: 600}
  status:
    {observedGeneration: 2, replicas: 3, updatedReplicas: 3, readyReplicas: 3, availableReplicas: 3,
     conditions: [&available {type: Available, status: "True"},
                  {type: Progressing, status: "True", reason: NewReplicaSetAvailable}]}
passes:
  rolled out: {}
  scaled to zero:
    with:
      spec: {replicas: 0}
      status: {replicas: null, updatedReplicas: null, readyReplicas: null, availableReplicas: null}
  no deadline, so no Progressing:
    with: {spec: {progressDeadlineSeconds: 2147483647}, status: {conditions: [*available]}}
waits:
  new: {with: {status: null}, says: updatedReplicas is 0}
  stale: {with: {status: {observedGeneration: 1}}, says: stale, hides: "2"}
  one of three updated:
    {with: {status: {updatedReplicas: 1}}, says: "updatedReplicas is 1, fewer than its spec asks for", hides: "3"}
  an old pod remains:
    with:
      spec: {replicas: 1}
      status: {replicas: 2, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
    says: old or surplus pods
    hides: "1"
  not all ready: {with: {status: {readyReplicas: 2}}, says: readyReplicas is 2, hides: "3"}
  not all available: {with: {status: {availableReplicas: 2}}, says: availableReplicas is 2}
  a mistyped count: {with: {status: {readyReplicas: "3"}}, says: readyReplicas}
  still progressing:
    with: {status: {conditions: [*available, {type: Progressing, status: "True", reason: ReplicaSetUpdated}]}}
    says: ReplicaSetUpdated
  not Available:
    {with: {spec: {progressDeadlineSeconds: null}, status: {conditions: null}}, says: Available is missing}
  over quota:
    with: {status: {updatedReplicas: 0, conditions: [{type: ReplicaFailure, status: "True", reason: FailedCreate}]}}
    says: FailedCreate
  the spec before timed out:
    with:
      status:
        observedGeneration: 1
        conditions: &late [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]
    says: stale
fails:
  timed out: {with: {status: {conditions: *late}}, says: ProgressDeadlineExceeded}
---
kind: apps/v1/StatefulSet
object:
  spec: {replicas: 3, updateStrategy: {type: RollingUpdate}}
  status:
    {observedGeneration: 2, replicas: 3, readyReplicas: 3, currentReplicas: 3, updatedReplicas: 3,
     currentRevision: a, updateRevision: a}
passes:
  rolled out: {}
  OnDelete with differing revisions:
    with: {spec: {updateStrategy: {type: OnDelete}}, status: {updateRevision: b, updatedReplicas: 0}}
  updated down to the partition:
    with: {spec: {updateStrategy: {rollingUpdate: {partition: 2}}}, status: {updateRevision: b, updatedReplicas: 1}}
waits:
  OnDelete with none ready:
    {with: {spec: {updateStrategy: {type: OnDelete}}, status: {readyReplicas: 0}}, says: readyReplicas is 0}
  updating: {with: {status: {updateRevision: b}}, says: from revision a to b}
  too few current: {with: {status: {currentReplicas: 2}}, says: currentReplicas is 2}
  short of the partition:
    with: {spec: {updateStrategy: {rollingUpdate: {partition: 0}}}, status: {updatedReplicas: 2}}
    says: updatedReplicas is 2
    hides: "3"
  scaling down: {with: {status: {replicas: 4}}, says: replicas is 4}
  ready for too short a time: {with: {spec: {minReadySeconds: 30}}, says: availableReplicas is 0}
  new and empty: {with: {spec: {replicas: 0}, status: null}, says: has not reported}
---
kind: apps/v1/DaemonSet
object:
  status:
    {observedGeneration: 2, desiredNumberScheduled: 2, currentNumberScheduled: 2,
     updatedNumberScheduled: 2, numberReady: 2, numberAvailable: 2}
passes:
  rolled out: {}
  no node wants it: {with: {metadata: {generation: 1}, status: {observedGeneration: 1, desiredNumberScheduled: 0}}}
waits:
  never observed:
    with: {metadata: {generation: 1}, status: {observedGeneration: null, desiredNumberScheduled: 0}}
    says: has not reported
  no desired number: {with: {status: {desiredNumberScheduled: null}}, says: desiredNumberScheduled}
  updating: {with: {status: {updatedNumberScheduled: 1}}, says: "updatedNumberScheduled is 1, expected 2"}
  not all available: {with: {status: {numberAvailable: 1}}, says: numberAvailable is 1}
---
kind: apps/v1/ReplicaSet
object: {status: {replicas: 1, readyReplicas: 1, availableReplicas: 1, fullyLabeledReplicas: 1}}
passes:
  one replica by default: {}
waits:
  scaling up: {with: {spec: {replicas: 2}}, says: readyReplicas is 1}
  cannot make pods: {with: {status: {conditions: [{type: ReplicaFailure, status: "True"}]}}, says: ReplicaFailure}
---
kind: v1/ReplicationController
waits:
  new: {says: readyReplicas is 0}
---
kind: batch/v1/Job
passes:
  complete: {with: {status: {conditions: [{type: Complete, status: "True"}]}}}
waits:
  new: {says: not Complete}
  running: {with: {status: {active: 1, startTime: "2026-01-01T00:00:00Z"}}, says: 1 active}
  retrying: {with: {status: {active: 1, failed: 2}}, says: 2 failed}
  suspended: {with: {status: {conditions: [{type: Suspended, status: "True"}]}}, says: Suspended}
  pods still ending: {with: {status: {conditions: [{type: SuccessCriteriaMet, status: "True"}]}}, says: not Complete}
fails:
  failed:
    {with: {status: {conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded}]}}, says: BackoffLimit}
  bound to fail: {with: {status: {conditions: [{type: FailureTarget, status: "True"}]}}, says: FailureTarget}
---
kind: v1/Pod
object: {status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}
passes:
  ready: {}
  succeeded: {with: {status: {phase: Succeeded, conditions: null}}}
waits:
  being deleted: {with: {metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}, says: being deleted}
  new: {with: {status: null}, says: phase is missing}
  on a lost node: {with: {status: {phase: Unknown}}, says: Unknown}
  not ready: {with: {status: {conditions: &unready [{type: Ready, status: "False"}]}}, says: Ready is False}
  crash loop:
    with: {status: {conditions: *unready, containerStatuses: [{name: app, state: {waiting: {reason: CrashLoopBackOff}}}]}}
    says: container app is waiting (CrashLoopBackOff)
  an init container cannot be pulled:
    with:
      status:
        phase: Pending
        initContainerStatuses: [{name: setup, state: {waiting: {reason: ErrImagePull}}}]
        containerStatuses: [{name: app, state: {waiting: {reason: PodInitializing}}}]
    says: container setup
  unschedulable:
    with: {status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: no room}]}}
    says: "Unschedulable: no room"
fails:
  evicted: {with: {status: {phase: Failed, reason: Evicted}}, says: Evicted}
---
kind: apps/v1/Deployment
object:
  metadata: {managedFields: [&early {time: "2026-01-01T10:00:00Z"}, {subresource: status, time: "2026-01-01T10:20:00Z"}]}
  spec: {replicas: 1, progressDeadlineSeconds: 600}
  status:
    {observedGeneration: 2, replicas: 2, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1,
     conditions: [&available {type: Available, status: "True"},
                  {type: Progressing, status: "False", reason: ProgressDeadlineExceeded, lastUpdateTime: "2026-01-01T10:10:00Z"}]}
passes:
  paused with every replica updated:
    with: {spec: {paused: true}, status: {replicas: 1, conditions: &paused [*available, {type: Progressing, status: Unknown, reason: DeploymentPaused}]}}
  an old pod is still ending:
    with: {status: {replicas: 1, terminatingReplicas: 1, conditions: &ended [*available, {type: Progressing, status: "True", reason: NewReplicaSetAvailable}]}}
waits:
  rolled back after it timed out: {with: &edited {metadata: {managedFields: [*early, {time: "2026-01-01T10:10:00Z"}]}}, says: edited since}
  paused before an update: {with: {status: {replicas: 1, updatedReplicas: 0, conditions: *paused}}, says: updatedReplicas is 0}
  scaled to zero, with pods still ending:
    with: {spec: {replicas: 0}, status: {replicas: 0, updatedReplicas: 0, readyReplicas: 0, availableReplicas: 0, terminatingReplicas: 2, conditions: *ended}}
    says: terminatingReplicas is 2
fails:
  its one new replica timed out: {says: ProgressDeadlineExceeded}
  edited, but still short of replicas: {with: {<<: *edited, status: {availableReplicas: 0}}, says: ProgressDeadlineExceeded}
