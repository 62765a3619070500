kind: promoter.argoproj.io/v1alpha1/ChangeTransferPolicy
object: {status: {active: {dry: {sha: b}, commitStatuses: [{phase: success}]}, proposed: {dry: {sha: b}}, conditions: [{type: Ready, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  promoting: {with: {status: {active: {dry: {sha: a}, commitStatuses: [{phase: success}]}, proposed: {dry: {sha: b}}}}}
  a check is pending: {with: {status: {active: {dry: {sha: b}, commitStatuses: [{phase: pending}]}, proposed: {dry: {sha: b}}}}}
---
kind: promoter.argoproj.io/v1alpha1/PromotionStrategy
object: {status: {environments: [{active: {dry: {sha: b}, commitStatuses: [{phase: success}]}, proposed: {dry: {sha: b}}}], conditions: [{type: Ready, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  promoting: {with: {status: {environments: [{active: {dry: {sha: a}, commitStatuses: [{phase: success}]}, proposed: {dry: {sha: b}}}]}}}
---
kind: promoter.argoproj.io/v1alpha1/GitCommitStatus
object: {status: {environments: [{phase: success}], conditions: [{type: Ready, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  pending: {with: {status: {environments: [{phase: success}, {phase: pending}]}}}
  refused: {with: {status: {environments: [{phase: failure}]}}}
---
kind: promoter.argoproj.io/v1alpha1/ArgoCDCommitStatus
object: {status: {applicationsSelected: [{phase: success}], conditions: [{type: Ready, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  pending: {with: {status: {applicationsSelected: [{phase: pending}]}}}
---
kind: promoter.argoproj.io/v1alpha1/CommitStatus
object: {status: {phase: success, conditions: [{type: Ready, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  pending: {with: {status: {phase: pending}}}
  refused: {with: {status: {phase: failure}}}
