kind: pxc.percona.com/v1/PerconaXtraDBCluster
object: {status: {state: ready}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  initializing: {with: {status: {state: initializing}}}
---
kind: psmdb.percona.com/v1/PerconaServerMongoDB
object: {status: {state: ready}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  initializing: {with: {status: {state: initializing}}}
---
kind: pgv2.percona.com/v2/PerconaPGCluster
object: {status: {state: ready}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  initializing: {with: {status: {state: initializing}}}
