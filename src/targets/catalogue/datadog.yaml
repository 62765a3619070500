project: Datadog
rules:
  - group: datadoghq.com
    kinds: [DatadogMetric]
    inProgress: condition('Error').status == 'True'
    ready: condition('Valid').status == 'True'
