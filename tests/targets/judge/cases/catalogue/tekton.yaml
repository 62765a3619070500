kind: tekton.dev/v1/PipelineRun
object: {status: {conditions: [{type: Succeeded, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  running: {with: {status: {conditions: [{type: Succeeded, status: Unknown, reason: Running}]}}}
fails:
  failed: {with: {status: {conditions: [{type: Succeeded, status: "False", reason: Failed}]}}}
---
kind: tekton.dev/v1/Pipeline
passes:
  exists: {}
---
kind: triggers.tekton.dev/v1beta1/Trigger
passes:
  exists: {}
