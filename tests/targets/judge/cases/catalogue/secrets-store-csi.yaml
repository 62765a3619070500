kind: secrets-store.csi.x-k8s.io/v1/SecretProviderClass
passes:
  exists: {}
