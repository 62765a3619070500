kind: cilium.io/v2/CiliumNetworkPolicy
passes:
  exists: {}
fails:
  invalid: {with: {status: {conditions: [{type: Valid, status: "False"}]}}}
