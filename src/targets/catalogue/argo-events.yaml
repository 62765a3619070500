project: Argo Events
rules:
  - group: argoproj.io
    kinds: [EventBus]
    ready: condition('Configured').status == 'True' && condition('Deployed').status == 'True'
  - group: argoproj.io
    kinds: [EventSource]
    ready: condition('SourcesProvided').status == 'True' && condition('Deployed').status == 'True'
  - group: argoproj.io
    kinds: [Sensor]
    ready: >-
      condition('DependenciesProvided').status == 'True' &&
      condition('TriggersProvided').status == 'True' &&
      condition('Deployed').status == 'True'
