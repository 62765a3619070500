kind: test.gate.sh/v1/Widget
object: {status: {observedGeneration: 2, conditions: [&ready {type: Ready, status: "True"}]}}
passes:
  Ready: {}
  Ready with no generation: {with: {status: {observedGeneration: null}}}
  Ready as a boolean: {with: {status: {conditions: [{type: Ready, status: true}]}}}
  Available: {with: {status: {conditions: [{type: Available, status: "True"}]}}}
  Ready comes before the rest: {with: {status: {phase: Pending, conditions: [{type: Healthy, status: "False"}, *ready]}}}
  warnings that are False:
    with: {status: {conditions: [{type: Degraded, status: "False"}, {type: Stalled, status: "False"}, *ready]}}
  a plain phase: {with: {status: {conditions: null, phase: Succeeded}}}
  a plain state: {with: {status: {conditions: null, state: READY}}}
waits:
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
  Stalled: {with: {status: {conditions: [*ready, {type: Stalled, status: "True", reason: BadPath}]}}, says: BadPath}
  Failed and Degraded:
    {with: {status: {conditions: [{type: Degraded, status: "True"}, {type: Failed, status: "True"}]}}, says: Failed is True}
  a failure outweighs an earlier validator:
    validators: [{matchCondition: {type: Other}}, {ready: {}}]
    with: {status: {conditions: [{type: Failed, status: "True"}]}}
    says: Failed is True
