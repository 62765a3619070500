kind: test.gate.sh/v1/Widget
object: {status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}
validators: [{matchCondition: {type: Ready}}]
passes:
  matches: {}
  another letter case: {with: {status: {conditions: [{type: Ready, status: "true"}]}}}
  a boolean: {validators: [{matchCondition: {type: Ready, status: "False"}}], with: {status: {conditions: [{type: Ready, status: false}]}}}
  a type with a prefix:
    validators: [{matchCondition: {type: example.com/Up, status: Unknown}}]
    with: {status: {conditions: [{type: example.com/Up, status: Unknown}]}}
  stale but allowed: {validators: [{matchCondition: {type: Ready, allowStale: true}}], with: {status: {observedGeneration: 1}}}
  its own generation comes first:
    with: {status: {observedGeneration: 1, conditions: [{type: Ready, status: "True", observedGeneration: 2}]}}
  a generation that is no number: {with: {status: {observedGeneration: 1f9c}}}
waits:
  stale: {with: {status: {observedGeneration: 1}}, says: stale, hides: "2"}
  stale by its own string: {with: {status: {conditions: [{type: Ready, status: "True", observedGeneration: "1"}]}}, says: stale}
  another status:
    with: {status: {conditions: [{type: Ready, status: "False", reason: Busy, message: echo}]}}
    says: condition Ready is False (Busy), expected True
    never: echo
  missing is not False: {validators: [{matchCondition: {type: Up, status: "False"}}], says: Up is missing (it has Ready)}
  missing is not Unknown: {validators: [{matchCondition: {type: Up, status: Unknown}}], says: Up is missing}
  no status: {with: {status: null}, says: Ready is missing}
  all validators must hold: {validators: [{matchCondition: {type: Ready}}, {matchCondition: {type: Up}}], says: Up is missing}
---
kind: test.gate.sh/v1/Widget
object:
  spec: {replicas: 47, token: hunter2, same: Bound, source: {path: a}}
  statusQuo: hunter2
  status:
    readyReplicas: 1
    big: 9007199254740993
    ratio: 0.1
    up: true
    phase: Bound
    text: "1.0"
    empty: ""
    size: 10Gi
    version: v1.10.0-rc.2
    commit: "1234567"
    generation: "2"
    list: [a, b]
    source: {path: a}
    a/b~c: x
passes:
  a number:
    validators: [{jsonPointer: {pointer: /status/readyReplicas, value: "1"}}]
  a number spelled otherwise:
    validators: [{jsonPointer: {pointer: /status/readyReplicas, value: "1.0"}}]
  a fraction:
    validators: [{jsonPointer: {pointer: /status/ratio, value: "0.1"}}]
  a boolean:
    validators: [{jsonPointer: {pointer: /status/up, value: "true"}}]
  a string:
    validators: [{jsonPointer: {pointer: /status/phase, value: Bound}}]
  an empty string:
    validators: [{jsonPointer: {pointer: /status/empty, value: ""}}]
  an index:
    validators: [{jsonPointer: {pointer: /status/list/1, value: b}}]
  escapes:
    validators: [{jsonPointer: {pointer: /status/a~1b~0c, value: x}}]
  outside status:
    validators: [{jsonPointer: {pointer: /spec/token, value: hunter2}}]
  NotEquals:
    validators: [{jsonPointer: {pointer: /status/phase, operator: NotEquals, value: Lost}}]
  In:
    validators: [{jsonPointer: {pointer: /status/readyReplicas, operator: In, values: [many, "1"]}}]
  NotIn:
    validators: [{jsonPointer: {pointer: /status/phase, operator: NotIn, values: [Lost, Pending]}}]
  Exists:
    validators: [{jsonPointer: {pointer: /status/empty, operator: Exists}}]
  an element exists:
    validators: [{jsonPointer: {pointer: /status/list/1, operator: Exists}}]
  DoesNotExist:
    validators: [{jsonPointer: {pointer: /status/list/2, operator: DoesNotExist}}]
  nothing is under a string:
    validators: [{jsonPointer: {pointer: /status/phase/0, operator: DoesNotExist}}]
  GreaterOrEqual:
    validators: [{jsonPointer: {pointer: /status/size, operator: GreaterOrEqual, value: 10240Mi}}]
  LessOrEqual:
    validators: [{jsonPointer: {pointer: /status/ratio, operator: LessOrEqual, value: 100m}}]
  Matches anywhere:
    validators: [{jsonPointer: {pointer: /status/phase, operator: Matches, value: "ou.d"}}]
  VersionAtLeast:
    validators: [{jsonPointer: {pointer: /status/version, operator: VersionAtLeast, value: 1.9.0}}]
  valueFrom:
    validators: [{jsonPointer: {pointer: /status/phase, valueFrom: /spec/same}}]
  a string of a number:
    validators: [{jsonPointer: {pointer: /status/generation, valueFrom: /metadata/generation}}]
  equal objects:
    validators: [{jsonPointer: {pointer: /status/source, valueFrom: /spec/source}}]
  at most another field:
    validators: [{jsonPointer: {pointer: /status/readyReplicas, operator: LessOrEqual, valueFrom: /spec/replicas}}]
waits:
  another string:
    validators: [{jsonPointer: {pointer: /status/phase, value: bound}}]
    says: 'is "Bound", expected "bound"'
  a string is not read as a number:
    validators: [{jsonPointer: {pointer: /status/text, value: "1"}}]
    says: '"1.0"'
  no rounding:
    validators: [{jsonPointer: {pointer: /status/big, value: "9007199254740992"}}]
    says: "9007199254740993"
  missing:
    validators: [{jsonPointer: {pointer: /status/none, value: ""}}]
    says: is missing
  NotEquals when equal:
    validators: [{jsonPointer: {pointer: /status/up, operator: NotEquals, value: "true"}}]
    says: anything but
  NotEquals when missing:
    validators: [{jsonPointer: {pointer: /status/none, operator: NotEquals, value: x}}]
    says: is missing
  NotEquals on a list:
    validators: [{jsonPointer: {pointer: /status/list, operator: NotEquals, value: x}}]
    says: cannot compare
  NotEquals on a number and a word:
    validators: [{jsonPointer: {pointer: /status/readyReplicas, operator: NotEquals, value: x}}]
    says: cannot compare
  NotEquals on a boolean and a word:
    validators: [{jsonPointer: {pointer: /status/up, operator: NotEquals, value: x}}]
    says: cannot compare
  not In:
    validators: [{jsonPointer: {pointer: /status/phase, operator: In, values: [a, b]}}]
    says: 'one of "a", "b"'
  NotIn when in:
    validators: [{jsonPointer: {pointer: /status/phase, operator: NotIn, values: [a, Bound]}}]
    says: none of
  NotIn when missing:
    validators: [{jsonPointer: {pointer: /status/none, operator: NotIn, values: [a]}}]
    says: is missing
  NotIn with one mistyped:
    validators: [{jsonPointer: {pointer: /status/readyReplicas, operator: NotIn, values: ["2", x]}}]
    says: cannot compare
  NotIn on an object:
    validators: [{jsonPointer: {pointer: /status/source, operator: NotIn, values: [x]}}]
    says: is an object
  does not exist:
    validators: [{jsonPointer: {pointer: /status/none, operator: Exists}}]
    says: expected it to exist
  exists:
    validators: [{jsonPointer: {pointer: /spec/token, operator: DoesNotExist}}]
    says: to be absent
    never: hunter2
  too small:
    validators: [{jsonPointer: {pointer: /status/size, operator: GreaterOrEqual, value: 11G}}]
    says: at least
  too great by one:
    validators: [{jsonPointer: {pointer: /status/big, operator: LessOrEqual, value: "9007199254740992"}}]
    says: at most
  no quantity:
    validators: [{jsonPointer: {pointer: /status/phase, operator: LessOrEqual, value: "1"}}]
    says: numbers or quantities
  no match:
    validators: [{jsonPointer: {pointer: /status/phase, operator: Matches, value: "^ound"}}]
    says: a match for
  Matches on a number:
    validators: [{jsonPointer: {pointer: /status/readyReplicas, operator: Matches, value: ".*"}}]
    says: must be a string
  a prerelease:
    validators: [{jsonPointer: {pointer: /status/version, operator: VersionAtLeast, value: v1.10.0}}]
    says: rc.2
  a commit is no version:
    validators: [{jsonPointer: {pointer: /status/commit, operator: VersionAtLeast, value: 1.0.0}}]
    says: semantic versions
  hidden:
    validators: [{jsonPointer: {pointer: /spec/token, value: x}}]
    says: 'expected "x"'
    hides: hunter2
  a hidden type:
    validators: [{jsonPointer: {pointer: /spec/token, operator: LessOrEqual, value: "1"}}]
    says: not shown
    hides: cannot compare
  only a prefix of status:
    validators: [{jsonPointer: {pointer: /statusQuo, value: x}}]
    says: not shown
    hides: hunter2
  a hidden valueFrom:
    validators: [{jsonPointer: {pointer: /status/readyReplicas, valueFrom: /spec/replicas}}]
    says: "is 1, expected the value of /spec/replicas"
    hides: "47"
  equal to a hidden valueFrom:
    validators: [{jsonPointer: {pointer: /status/phase, operator: NotEquals, valueFrom: /spec/same}}]
    says: not shown
    hides: Bound
  hidden and equal to valueFrom:
    validators: [{jsonPointer: {pointer: /spec/same, operator: NotEquals, valueFrom: /status/phase}}]
    says: not shown
    hides: Bound
  valueFrom is missing:
    validators: [{jsonPointer: {pointer: /status/phase, operator: NotEquals, valueFrom: /spec/none}}]
    says: /spec/none is missing
  both are missing:
    validators: [{jsonPointer: {pointer: /status/none, valueFrom: /spec/none}}]
    says: is missing
  a list and an object:
    validators: [{jsonPointer: {pointer: /status/list, operator: NotEquals, valueFrom: /status/source}}]
    says: cannot compare
