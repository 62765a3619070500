kind: datadoghq.com/v1alpha1/DatadogMetric
object: {status: {conditions: [{type: Valid, status: "True"}, {type: Active, status: "True"}, {type: Error, status: "False"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  its query fails: {with: {status: {conditions: [{type: Valid, status: "True"}, {type: Error, status: "True"}]}}}
  invalid: {with: {status: {conditions: [{type: Valid, status: "False"}]}}}
