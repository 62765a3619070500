kind: argoproj.io/v1alpha1/EventBus
object: {status: {conditions: [{type: Configured, status: "True"}, {type: Deployed, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  not Deployed: {with: {status: {conditions: [{type: Configured, status: "True"}, {type: Deployed, status: "False"}]}}}
---
kind: argoproj.io/v1alpha1/EventSource
object: {status: {conditions: [{type: SourcesProvided, status: "True"}, {type: Deployed, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  not Deployed: {with: {status: {conditions: [{type: SourcesProvided, status: "True"}, {type: Deployed, status: "False"}]}}}
---
kind: argoproj.io/v1alpha1/Sensor
object: {status: {conditions: [{type: DependenciesProvided, status: "True"}, {type: TriggersProvided, status: "True"}, {type: Deployed, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  not Deployed: {with: {status: {conditions: [{type: DependenciesProvided, status: "True"}, {type: TriggersProvided, status: "True"}, {type: Deployed, status: "False"}]}}}
