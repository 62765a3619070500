kind: jaegertracing.io/v1/Jaeger
object: {status: {phase: Running}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  pending: {with: {status: {phase: Pending}}}
fails:
  failed: {with: {status: {phase: Failed}}}
