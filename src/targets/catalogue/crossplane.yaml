project: Crossplane
rules:
  # During an upgrade Healthy still speaks of the revision before.
  - group: pkg.crossplane.io
    kinds: [Provider, Configuration, Function]
    inProgress: >-
      condition('Synced').status == 'False' ||
      has(self.?status.currentIdentifier) &&
      self.?status.currentIdentifier.orValue('') != self.?spec.package.orValue('')
    ready: condition('Installed').status == 'True' && condition('Healthy').status == 'True'
  - group: pkg.crossplane.io
    kinds: [ProviderRevision, FunctionRevision]
    ready: >-
      condition('Healthy').status == 'True' ||
      condition('RevisionHealthy').status == 'True' &&
      condition('RuntimeHealthy').status == 'True'
  - group: pkg.crossplane.io
    kinds: [ConfigurationRevision]
    ready: condition('Healthy').status == 'True' || condition('RevisionHealthy').status == 'True'
  - group: pkg.crossplane.io
    kinds: [DeploymentRuntimeConfig, ImageConfig, ControllerConfig]
    ready: "true"
  - group: apiextensions.crossplane.io
    kinds: [Composition, CompositionRevision, EnvironmentConfig]
    ready: "true"
  # It is only configuration, and most providers report nothing on it.
  - &providerconfig
    group: aws.upbound.io
    kinds: [ProviderConfig, ClusterProviderConfig]
    ready: condition('Ready').status in ['', 'True']
  - {<<: *providerconfig, group: aws.m.upbound.io}
  - {<<: *providerconfig, group: azure.upbound.io}
  - {<<: *providerconfig, group: azure.m.upbound.io}
  - {<<: *providerconfig, group: azuread.upbound.io}
  - {<<: *providerconfig, group: azuread.m.upbound.io}
  - {<<: *providerconfig, group: gcp.upbound.io}
  - {<<: *providerconfig, group: gcp.m.upbound.io}
  - {<<: *providerconfig, group: tf.upbound.io}
  - {<<: *providerconfig, group: tf.m.upbound.io}
  - {<<: *providerconfig, group: aws.crossplane.io}
  - {<<: *providerconfig, group: helm.crossplane.io}
  - {<<: *providerconfig, group: helm.m.crossplane.io}
  - {<<: *providerconfig, group: kubernetes.crossplane.io}
  - {<<: *providerconfig, group: kubernetes.m.crossplane.io}
  - group: stacks.crossplane.io
    kinds: [StackInstall, ClusterStackInstall]
    ready: >-
      self.?status.conditionedStatus.conditions.orValue([]).exists(c, c.type == 'Ready' &&
      c.status == 'True')
