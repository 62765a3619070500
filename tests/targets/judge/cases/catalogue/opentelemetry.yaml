kind: opentelemetry.io/v1beta1/OpenTelemetryCollector
object: {status: {version: 0.120.0, scale: {statusReplicas: 2/2}}}
passes:
  healthy: {}
  a sidecar: {with: {spec: {mode: sidecar}, status: {scale: null}}}
waits:
  new: {with: {status: null}}
  starting: {with: {status: {scale: {statusReplicas: 1/2}}}}
  no pods yet: {with: {status: {scale: {statusReplicas: 0/0}}}}
---
kind: opentelemetry.io/v1alpha1/Instrumentation
passes:
  exists: {}
