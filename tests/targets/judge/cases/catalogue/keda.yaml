kind: keda.sh/v1alpha1/ScaledObject
object: {status: {conditions: [{type: Ready, status: "True"}, {type: Active, status: "False"}, {type: Fallback, status: "False"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  its metrics fail: {with: {status: {conditions: [{type: Ready, status: "True"}, {type: Fallback, status: "True"}]}}}
  paused: {with: {status: {conditions: [{type: Ready, status: "True"}, {type: Paused, status: "True"}]}}}
  invalid: {with: {status: {conditions: [{type: Ready, status: "False"}]}}}
---
kind: keda.sh/v1alpha1/TriggerAuthentication
passes:
  exists: {}
