kind: projectcontour.io/v1/HTTPProxy
object: {status: {currentStatus: valid, conditions: [{type: Valid, status: "True"}]}}
passes:
  healthy: {}
  before conditions: {with: {status: {conditions: null}}}
waits:
  new: {with: {status: null}}
  invalid: {with: {status: {currentStatus: invalid, conditions: [{type: Valid, status: "False"}]}}}
  an edit not yet seen: {with: {status: {conditions: [{type: Valid, status: "True", observedGeneration: 1}]}}}
---
kind: projectcontour.io/v1/TLSCertificateDelegation
passes:
  exists: {}
