kind: kueue.x-k8s.io/v1beta1/ClusterQueue
object: {status: {conditions: [{type: Active, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  not Active: {with: {status: {conditions: [{type: Active, status: "False"}]}}}
---
kind: kueue.x-k8s.io/v1beta1/ResourceFlavor
passes:
  exists: {}
