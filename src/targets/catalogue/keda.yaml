project: KEDA
rules:
  - group: keda.sh
    kinds: [ScaledObject, ScaledJob]
    inProgress: condition('Paused').status == 'True' || condition('Fallback').status == 'True'
    ready: condition('Ready').status == 'True'
  - group: keda.sh
    kinds: [TriggerAuthentication, ClusterTriggerAuthentication]
    ready: "true"
