project: Gatekeeper
rules:
  - group: templates.gatekeeper.sh
    kinds: [ConstraintTemplate]
    inProgress: >-
      self.?status.byPod.orValue([]).exists(pod, pod.?observedGeneration.orValue(0) <
      metadata.?generation.orValue(0))
    failed: self.?status.byPod.orValue([]).exists(pod, size(pod.?errors.orValue([])) > 0)
    ready: self.?status.created.orValue(false)
  - group: constraints.gatekeeper.sh
    ready: >-
      size(self.?status.byPod.orValue([])) > 0 &&
      self.?status.byPod.orValue([]).all(pod, pod.?enforced.orValue(false) &&
      pod.?observedGeneration.orValue(0) >= metadata.?generation.orValue(0))
