project: Vertical Pod Autoscaler
rules:
  - group: autoscaling.k8s.io
    kinds: [VerticalPodAutoscaler]
    ready: condition('RecommendationProvided').status == 'True'
