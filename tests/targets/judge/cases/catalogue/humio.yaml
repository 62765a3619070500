kind: core.humio.com/v1alpha1/HumioCluster
object: {status: {state: Running}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  upgrading: {with: {status: {state: Upgrading}}}
fails:
  failed: {with: {status: {state: ConfigError}}}
---
kind: core.humio.com/v1alpha1/HumioAction
object: {status: {state: Exists}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  notfound: {with: {status: {state: NotFound}}}
fails:
  failed: {with: {status: {state: ConfigError}}}
