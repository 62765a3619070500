kind: argoproj.io/v1alpha1/Workflow
object: {status: {phase: Succeeded}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  running: {with: {status: {phase: Running}}}
fails:
  failed: {with: {status: {phase: Failed}}}
---
kind: argoproj.io/v1alpha1/CronWorkflow
passes:
  exists: {}
waits:
  suspended: {with: {spec: {suspend: true}}}
  cannot submit: {with: {status: {conditions: [{type: SubmissionError, status: "True"}]}}}
fails:
  invalid: {with: {status: {conditions: [{type: SpecError, status: "True"}]}}}
---
kind: argoproj.io/v1alpha1/WorkflowTemplate
passes:
  exists: {}
