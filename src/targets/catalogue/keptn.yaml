project: Keptn
rules:
  - group: lifecycle.keptn.sh
    kinds: [KeptnAppVersion, KeptnTask, KeptnWorkloadInstance, KeptnWorkloadVersion]
    failed: self.?status.status.orValue('') == 'Failed'
    ready: self.?status.status.orValue('') == 'Succeeded'
  - group: lifecycle.keptn.sh
    kinds: [KeptnEvaluation]
    failed: self.?status.overallStatus.orValue('') == 'Failed'
    ready: self.?status.overallStatus.orValue('') == 'Succeeded'
  - group: metrics.keptn.sh
    kinds: [KeptnMetric]
    ready: self.?status.errMsg.orValue('') == '' && self.?status.value.orValue('') != ''
  - group: metrics.keptn.sh
    kinds: [Analysis]
    failed: >-
      self.?status.state.orValue('') == 'Completed' &&
      !self.?status.pass.orValue(false) &&
      !self.?status.warning.orValue(false)
    ready: self.?status.state.orValue('') == 'Completed' && self.?status.pass.orValue(false)
