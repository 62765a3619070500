kind: pkg.crossplane.io/v1/Provider
object: {spec: {package: "aws:v1"}, status: {currentIdentifier: "aws:v1", conditions: [{type: Installed, status: "True"}, {type: Healthy, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  starting: {with: {status: {conditions: [{type: Installed, status: "True"}, {type: Healthy, status: Unknown}]}}}
  unpacking: {with: {status: {conditions: [{type: Installed, status: "False"}, {type: Healthy, status: "True"}]}}}
  an upgrade not yet seen: {with: {spec: {package: "aws:v2"}}}
  paused: {with: {status: {conditions: [{type: Installed, status: "True"}, {type: Healthy, status: "True"}, {type: Synced, status: "False", reason: ReconcilePaused}]}}}
---
kind: pkg.crossplane.io/v1/ProviderRevision
object: {status: {conditions: [{type: RevisionHealthy, status: "True"}, {type: RuntimeHealthy, status: "True"}]}}
passes:
  healthy: {}
  version 1: {with: {status: {conditions: [{type: Healthy, status: "True"}]}}}
waits:
  new: {with: {status: null}}
  starting: {with: {status: {conditions: [{type: RevisionHealthy, status: "True"}, {type: RuntimeHealthy, status: "False"}]}}}
---
kind: pkg.crossplane.io/v1/ConfigurationRevision
object: {status: {conditions: [{type: RevisionHealthy, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  unhealthy: {with: {status: {conditions: [{type: RevisionHealthy, status: "False"}]}}}
---
kind: pkg.crossplane.io/v1beta1/DeploymentRuntimeConfig
passes:
  exists: {}
---
kind: apiextensions.crossplane.io/v1/Composition
passes:
  exists: {}
---
kind: aws.upbound.io/v1beta1/ProviderConfig
passes:
  exists: {}
waits:
  refused: {with: {status: {conditions: [{type: Ready, status: "False"}]}}}
---
kind: stacks.crossplane.io/v1alpha1/StackInstall
object: {status: {conditionedStatus: {conditions: [{type: Ready, status: "True"}]}}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  installing: {with: {status: {conditionedStatus: {conditions: [{type: Ready, status: "False"}]}}}}
