project: External Secrets
rules:
  # Ready is also True when there was nothing to sync. The generation last synced is the start of
  # syncedResourceVersion, as in "3-a1b2".
  - group: external-secrets.io
    kinds: [ExternalSecret, PushSecret]
    inProgress: >-
      condition('Ready').reason in ['SecretMissing', 'SecretDeleted', 'ResourceMissing',
      'ResourceDeleted'] ||
      condition('Ready').message.startsWith('secret retained') ||
      condition('Ready').status == 'True' &&
      has(metadata.generation) &&
      self.?status.syncedResourceVersion.orValue('').contains('-') &&
      !self.?status.syncedResourceVersion.orValue('').startsWith(string(metadata.generation) + '-')
    ready: condition('Ready').status == 'True'
  - group: external-secrets.io
    kinds: [ClusterExternalSecret]
    ready: >-
      condition('Ready').status == 'True' &&
      size(self.?status.failedNamespaces.orValue([])) == 0
  - group: generators.external-secrets.io
    ready: "true"
