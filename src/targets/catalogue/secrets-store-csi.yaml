project: Secrets Store CSI Driver
rules:
  - group: secrets-store.csi.x-k8s.io
    kinds: [SecretProviderClass]
    ready: "true"
