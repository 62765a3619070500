project: Kueue
rules:
  - group: kueue.x-k8s.io
    kinds: [ClusterQueue, LocalQueue, AdmissionCheck]
    ready: condition('Active').status == 'True'
  - group: kueue.x-k8s.io
    kinds: [ResourceFlavor, WorkloadPriorityClass]
    ready: "true"
