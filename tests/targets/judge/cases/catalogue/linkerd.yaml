kind: policy.linkerd.io/v1beta3/Server
passes:
  exists: {}
---
kind: linkerd.io/v1alpha2/ServiceProfile
passes:
  exists: {}
