kind: core.gardener.cloud/v1beta1/Shoot
object: {status: {lastOperation: {state: Succeeded}, conditions: [{type: APIServerAvailable, status: "True"}, {type: EveryNodeReady, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  reconciling: {with: {status: {lastOperation: {state: Processing}}}}
  a node is down: {with: {status: {conditions: [{type: APIServerAvailable, status: "True"}, {type: EveryNodeReady, status: "False"}]}}}
  hibernated: {with: {status: {hibernated: true}}}
fails:
  failed: {with: {status: {lastOperation: {state: Failed}}}}
