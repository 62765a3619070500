kind: flagger.app/v1beta1/Canary
object: {status: {phase: Succeeded}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  promoting: {with: {status: {phase: Promoting}}}
  suspended: {with: {spec: {suspend: true}}}
fails:
  failed: {with: {status: {phase: Failed}}}
---
kind: flagger.app/v1beta1/MetricTemplate
passes:
  exists: {}
