project: Tekton
rules:
  - group: tekton.dev
    kinds: [PipelineRun, TaskRun, CustomRun]
    failed: condition('Succeeded').status == 'False'
    ready: condition('Succeeded').status == 'True'
  - group: tekton.dev
    kinds: [Pipeline, Task, StepAction]
    ready: "true"
  - group: triggers.tekton.dev
    kinds: [Trigger, TriggerBinding, ClusterTriggerBinding, TriggerTemplate]
    ready: "true"
