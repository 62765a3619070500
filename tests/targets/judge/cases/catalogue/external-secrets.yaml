kind: external-secrets.io/v1/ExternalSecret
object: {status: {syncedResourceVersion: 2-5f1c, conditions: [{type: Ready, status: "True", reason: SecretSynced}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  a key added: {with: {status: {syncedResourceVersion: 1-5f1c}}}
  the provider fails: {with: {status: {conditions: [{type: Ready, status: "False", reason: SecretSyncedError}]}}}
  no Secret: {with: {status: {conditions: [{type: Ready, status: "True", reason: SecretMissing}]}}}
  no resource: {with: {status: {conditions: [{type: Ready, status: "True", reason: ResourceMissing}]}}}
  nothing found, and the Secret retained: {with: {status: {conditions: [{type: Ready, status: "True", reason: SecretSynced, message: secret retained due to DeletionPolicy=Retain}]}}}
---
kind: external-secrets.io/v1/ClusterExternalSecret
object: {status: {conditions: [{type: Ready, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  a namespace fails: {with: {status: {failedNamespaces: [{namespace: shop}]}}}
---
kind: generators.external-secrets.io/v1alpha1/Password
passes:
  exists: {}
