kind: ray.io/v1/RayJob
object: {status: {jobStatus: SUCCEEDED}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  running: {with: {status: {jobStatus: RUNNING}}}
fails:
  failed: {with: {status: {jobStatus: FAILED, jobDeploymentStatus: Failed}}}
