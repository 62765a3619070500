kind: coralogix.com/v1beta1/Alert
object: {status: {conditions: [{type: RemoteSynced, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  not RemoteSynced: {with: {status: {conditions: [{type: RemoteSynced, status: "False"}]}}}
