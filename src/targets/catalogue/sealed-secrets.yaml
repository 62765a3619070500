project: Sealed Secrets
rules:
  - group: bitnami.com
    kinds: [SealedSecret]
    ready: condition('Synced').status == 'True'
