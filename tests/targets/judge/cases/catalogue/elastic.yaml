kind: elasticsearch.k8s.elastic.co/v1/Elasticsearch
object: {spec: {nodeSets: [{count: 3}, {count: 2}]}, status: {phase: Ready, health: green, availableNodes: 5}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  upgrading: {with: {status: {phase: ApplyingChanges}}}
  a node is missing: {with: {status: {availableNodes: 4}}}
  an old version still runs: {with: {status: {conditions: [{type: RunningDesiredVersion, status: "False"}]}}}
  red: {with: {status: {health: red}}}
  yellow: {with: {status: {health: yellow}}}
fails:
  invalid: {with: {status: {phase: Invalid}}}
---
kind: logstash.k8s.elastic.co/v1alpha1/Logstash
object: {status: {expectedNodes: 2, availableNodes: 2}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  starting: {with: {status: {availableNodes: 1}}}
  red: {with: {status: {health: red}}}
