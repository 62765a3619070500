kind: bitnami.com/v1alpha1/SealedSecret
object: {status: {conditions: [{type: Synced, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  not Synced: {with: {status: {conditions: [{type: Synced, status: "False"}]}}}
