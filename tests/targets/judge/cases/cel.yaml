kind: test.gate.sh/v1/Widget
object:
  spec: {replicas: 31, token: hush}
  status: {observedGeneration: 2, phase: Serving, readyReplicas: 31, note: all well, conditions: [{type: Ready, status: "True"}]}
validators:
  - cel:
      inProgress: "self.status.phase == 'Upgrading' || self.?spec.paused.orValue(false)"
      failed: "status.phase in ['Error', 'Upgrading']"
      ready: "status.phase == 'Serving' && status.readyReplicas >= spec.replicas && condition('Ready').status == 'True'"
      message: status.note
passes:
  serving: {}
  a message that cannot be evaluated does no harm: {with: {status: {note: null}}}
  an error that another term absorbs: {validators: [cel: {ready: "status.gone || status.phase == 'Serving'"}]}
waits:
  stale comes before failed: {with: {status: {observedGeneration: 1, phase: Error}}, says: stale}
  in progress comes before failed: {with: {status: {phase: Upgrading}}, says: 'status.phase is "Upgrading" (all well)'}
  paused: {with: {spec: {paused: true}}, says: spec.paused is true}
  none is true: {with: {status: {phase: New}}, says: 'status.phase is "New", expected "Serving"'}
  the second clause:
    with: {status: {readyReplicas: 1}}
    says: "`status.readyReplicas >= spec.replicas` is false: status.readyReplicas is 1"
    hides: "31"
  a condition:
    with: {status: {conditions: [{type: Ready, status: "False", reason: Full, message: no space}]}}
    says: "condition Ready is False (Full: no space), expected True"
  a stale condition: {with: {status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}}, says: condition Ready is stale}
  a value outside the status: {validators: [cel: {ready: "spec.token == ''"}], says: "spec.token", hides: hush}
  a message from outside the status: {validators: [cel: {ready: "false", message: "status.phase + spec.token"}], hides: hush}
  an equal value would give a hidden one away:
    {validators: [cel: {ready: status.token != spec.token}], with: {status: {token: hush}}, hides: hush}
  only what is read of a list:
    validators: [cel: {ready: "status.conditions.exists(c, c.type == 'Synced')"}]
    says: 'status.conditions is [{type: "Ready"}]'
fails:
  failed: {with: {status: {phase: Error, note: disk lost}}, says: 'status.phase is "Error" (disk lost)'}
errs:
  no status: {with: {status: null}, says: "cannot evaluate inProgress: self.status: no such field"}
  another type: {with: {status: {readyReplicas: many}}, says: ">= does not take string and int"}
  no bool: {validators: [cel: {ready: status.phase}], says: "its type is string, not bool"}
  under a negation: {validators: [cel: {ready: "!(status.gone == 1)"}], says: no such field}
  an error quotes no value: {validators: [cel: {ready: "status[spec.token]"}], says: no such field, never: hush}
  an error outranks the other validators:
    {validators: [cel: {ready: "false"}, cel: {failed: "true", ready: "true"}, cel: {ready: status.gone}], says: no such field}
  one that would run for ever:
    validators:
      - cel: {ready: &endless "[spec.token.replace('', 'abcdefghijklmnopqrstuvwxyz').split('')].all(l, l.all(a, l.all(b, l.all(c, l.all(d, true)))))"}
    says: costs more than the limit
  validators share one budget:
    validators:
      - &dear {cel: {ready: "[spec.token.replace('', 'abcdefghijklmnopqrstuvwxyz').split('')].all(l, l.all(a, l.all(b, a + b != '')))"}}
      - *dear
    says: costs more than the limit
---
# As Flux's healthCheckExprs are written: with no `self`, and `all` after `filter`.
kind: test.gate.sh/v1/Widget
validators:
  - cel:
      failed: status.conditions.filter(e, e.type == 'Served').all(e, e.observedGeneration == metadata.generation && e.status == 'False')
      ready: status.conditions.filter(e, e.type == 'Served').all(e, e.observedGeneration == metadata.generation && e.status == 'True')
passes:
  served: {with: {status: {conditions: [{type: Served, status: "True", observedGeneration: 2}]}}}
waits:
  served before: {with: {status: {conditions: [{type: Served, status: "True", observedGeneration: 1}]}}, says: "observedGeneration: 1"}
fails:
  refused: {with: {status: {conditions: [{type: Served, status: "False", observedGeneration: 2}]}}, says: Served}
errs:
  new: {says: "status: no such field"}
