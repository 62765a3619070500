project: Argo Workflows
rules:
  - group: argoproj.io
    kinds: [Workflow]
    failed: self.?status.phase.orValue('') in ['Failed', 'Error']
    ready: self.?status.phase.orValue('') == 'Succeeded'
    message: status.message
  # Like a CronJob, it has no status until it first runs.
  - group: argoproj.io
    kinds: [CronWorkflow]
    inProgress: self.?spec.suspend.orValue(false) || condition('SubmissionError').status == 'True'
    failed: condition('SpecError').status == 'True'
    ready: "true"
  - group: argoproj.io
    kinds: [WorkflowTemplate, ClusterWorkflowTemplate, WorkflowEventBinding]
    ready: "true"
