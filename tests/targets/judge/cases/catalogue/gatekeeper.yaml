kind: templates.gatekeeper.sh/v1/ConstraintTemplate
object: {status: {created: true}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  an edit not yet seen: {with: {status: {byPod: [{observedGeneration: 1}]}}}
fails:
  does not compile: {with: {status: {byPod: [{observedGeneration: 2, errors: [{code: ingest_error}]}]}}}
---
kind: constraints.gatekeeper.sh/v1beta1/RequiredLabels
object: {status: {byPod: [{enforced: true, observedGeneration: 2}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  an edit not yet seen: {with: {status: {byPod: [{enforced: true, observedGeneration: 1}]}}}
