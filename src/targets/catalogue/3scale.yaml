project: 3scale
rules:
  - group: capabilities.3scale.net
    kinds: [Backend, Product]
    inProgress: condition('Orphan').status == 'True' || condition('Failed').status == 'True'
    failed: condition('Invalid').status == 'True'
    ready: condition('Synced').status == 'True'
