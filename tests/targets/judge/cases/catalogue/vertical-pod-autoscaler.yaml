kind: autoscaling.k8s.io/v1/VerticalPodAutoscaler
object: {status: {conditions: [{type: RecommendationProvided, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  not RecommendationProvided: {with: {status: {conditions: [{type: RecommendationProvided, status: "False"}]}}}
