kind: batch.volcano.sh/v1alpha1/Job
object: {status: {state: {phase: Completed}}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  running: {with: {status: {state: {phase: Running}}}}
fails:
  failed: {with: {status: {state: {phase: Failed}}}}
