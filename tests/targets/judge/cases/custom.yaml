kind: test.gate.sh/v1/Widget
object: {status: {observedGeneration: 2, conditions: [&ready {type: Ready, status: "True"}]}}
passes:
  Ready: {}
  Ready with no generation: {with: {status: {observedGeneration: null}}}
  Ready as a boolean: {with: {status: {conditions: [{type: Ready, status: true}]}}}
  Available: {with: {status: {conditions: [{type: Available, status: "True"}]}}}
  a phase that is neither good nor bad: {with: {status: {phase: Serving}}}
  a word that only looks like a warning: {with: {status: {conditions: [*ready, {type: Installed, status: "True"}]}}}
  negated warnings: {with: {status: {conditions: [*ready, {type: NoErrors, status: "True"}, {type: NotDegraded, status: "True"}]}}}
  Progressing has ended: {with: {status: {conditions: [*ready, {type: Progressing, status: "True", reason: NewReplicaSetAvailable}]}}}
  a flag: {with: {status: {conditions: null, ready: true}}}
  green: {with: {status: {conditions: null, health: green}}}
  Running with its replicas ready: {with: {spec: {replicas: 2}, status: {conditions: null, phase: Running, readyReplicas: 2}}}
  a policy that is accepted: {with: {status: {conditions: null, ancestors: [{conditions: [{type: Accepted, status: "True"}]}]}}}
  warnings that are False:
    with: {status: {conditions: [{type: Degraded, status: "False"}, {type: Stalled, status: "False"}, *ready]}}
  a plain phase: {with: {status: {conditions: null, phase: Succeeded}}}
  a plain state: {with: {status: {conditions: null, state: READY}}}
waits:
  Ready but not Healthy: {with: {status: {conditions: [*ready, {type: Healthy, status: "False"}]}}, says: Healthy is False}
  Ready but Upgrading: {with: {status: {phase: Upgrading, message: to v2}}, says: phase is Upgrading (to v2)}
  Ready with an error: {with: {status: {conditions: [*ready, {type: NodeError, status: "True"}]}}, says: NodeError}
  Progressing: {with: {status: {conditions: [*ready, {type: Progressing, status: "True", reason: PodsNotReady}]}}, says: Progressing}
  only Synced: {with: {status: {conditions: [{type: Synced, status: "True"}]}}, says: reports no readiness}
  a flag against it: {with: {status: {ready: false}}, says: status.ready is false}
  red: {with: {status: {health: {status: red}}}, says: health is red}
  in mid-rollout: {with: {spec: {replicas: 31}, status: {readyReplicas: 31, updatedReplicas: 2}}, says: updatedReplicas is 2, hides: "31"}
  a replica is unavailable: {with: {status: {unavailableReplicas: 1}}, says: unavailableReplicas is 1}
  a policy that is refused:
    {with: {status: {conditions: null, ancestors: [{conditions: [{type: Accepted, status: "False"}]}]}}, says: Accepted is False}
  no status: {with: {status: null}, says: use a matchCondition or jsonPointer}
  null conditions: {with: {status: {conditions: null}}, says: reports no readiness}
  malformed conditions: {with: {status: {conditions: [null, 3, Ready, {type: 1}, []]}}, says: reports no readiness}
  conditions as a map: {with: {status: {conditions: {Ready: "True"}}}, says: reports no readiness}
  stale: {with: {status: {observedGeneration: 1}}, says: stale}
  stale as a string: {with: {status: {observedGeneration: "1"}}, says: stale}
  a stale condition: {with: {status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}}, says: stale}
  a stale phase: {with: {status: {observedGeneration: 1, conditions: null, phase: Ready}}, says: stale}
  a stale failure: {with: {status: {conditions: [{type: Stalled, status: "True", observedGeneration: 1}, *ready]}}, says: stale}
  not Ready:
    with: {status: {phase: Ready, conditions: [{type: Available, status: "True"}, {type: Ready, status: "False", reason: Busy, message: no disk}]}}
    says: "condition Ready is False (Busy: no disk), expected True"
  Ready with no status: {with: {status: {conditions: [{type: Ready}]}}, says: Ready is unset}
  Ready and not: {with: {status: {conditions: [*ready, {type: Ready, status: "False"}]}}, says: listed twice}
  suspended: {with: {spec: {suspend: true}}, says: suspended}
  paused: {with: {spec: {paused: true}}, says: paused}
  Paused: {with: {status: {conditions: [*ready, {type: Paused, status: "True"}]}}, says: Paused}
  Reconciling: {with: {status: {conditions: [*ready, {type: Reconciling, status: "True"}]}}, says: Reconciling}
  Degraded: {with: {status: {conditions: [*ready, {type: Degraded, status: "True"}]}}, says: Degraded}
  Running may be unfinished work: {with: {status: {conditions: null, phase: Running}}, says: /status/phase}
  a phase that only contains a plain word: {with: {status: {conditions: null, phase: NotReady}}, says: NotReady}
  phase and state disagree: {with: {status: {conditions: null, phase: Ready, state: Error}}, says: state is Error}
  a message that would steer a terminal:
    {with: {status: {conditions: [{type: Ready, status: "False", message: "a\n\e[2Jb"}]}}, says: 'a\n\x1b[2Jb'}
fails:
  a failed phase: {with: {status: {conditions: null, phase: failed}}, says: phase is failed}
  Complete, but failed: {with: {status: {conditions: [{type: Complete, status: "True", reason: JobFailed}]}}, says: JobFailed}
  timed out: {with: {status: {conditions: [*ready, {type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]}}}
  Stalled: {with: {status: {conditions: [*ready, {type: Stalled, status: "True", reason: BadPath}]}}, says: BadPath}
  Failed and Degraded:
    {with: {status: {conditions: [{type: Degraded, status: "True"}, {type: Failed, status: "True"}]}}, says: Failed is True}
  a failure outweighs an earlier validator:
    validators: [{matchCondition: {type: Other}}, {ready: {}}]
    with: {status: {conditions: [{type: Failed, status: "True"}]}}
    says: Failed is True
