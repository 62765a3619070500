kind: capabilities.3scale.net/v1beta1/Backend
object: {status: {conditions: [{type: Synced, status: "True"}, {type: Failed, status: "False"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  its backend is missing: {with: {status: {conditions: [{type: Synced, status: "False"}, {type: Orphan, status: "True"}]}}}
  an error that is retried: {with: {status: {conditions: [{type: Synced, status: "False"}, {type: Failed, status: "True"}]}}}
fails:
  invalid: {with: {status: {conditions: [{type: Synced, status: "False"}, {type: Invalid, status: "True"}]}}}
