project: KubeRay
rules:
  - group: ray.io
    kinds: [RayJob]
    failed: self.?status.jobDeploymentStatus.orValue('') == 'Failed'
    ready: self.?status.jobStatus.orValue('') == 'SUCCEEDED'
    message: status.message
