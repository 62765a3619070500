kind: networking.istio.io/v1/VirtualService
passes:
  exists: {}
waits:
  not yet distributed: {with: {status: {conditions: [{type: Reconciled, status: "False"}]}}}
  its analysis found an error: {with: {status: {validationMessages: [{level: ERROR}]}}}
