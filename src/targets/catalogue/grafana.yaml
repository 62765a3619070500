project: Grafana Operator
rules:
  - group: grafana.integreatly.org
    kinds: [Grafana]
    inProgress: self.?spec.suspend.orValue(false)
    ready: >-
      self.?status.stage.orValue('') == 'complete' &&
      self.?status.stageStatus.orValue('') == 'success' &&
      condition('GrafanaReady').status in ['', 'True']
    message: status.lastMessage
  - group: grafana.integreatly.org
    kinds: [GrafanaDashboard]
    inProgress: >-
      self.?spec.suspend.orValue(false) ||
      condition('NoMatchingInstance').status == 'True'
    failed: condition('InvalidSpec').status == 'True'
    ready: condition('DashboardSynchronized').status == 'True'
  - group: grafana.integreatly.org
    kinds: [GrafanaDatasource]
    inProgress: >-
      self.?spec.suspend.orValue(false) ||
      condition('NoMatchingInstance').status == 'True'
    failed: condition('InvalidSpec').status == 'True'
    ready: condition('DatasourceSynchronized').status == 'True'
  - group: grafana.integreatly.org
    kinds: [GrafanaFolder]
    inProgress: >-
      self.?spec.suspend.orValue(false) ||
      condition('NoMatchingInstance').status == 'True'
    failed: condition('InvalidSpec').status == 'True'
    ready: condition('FolderSynchronized').status == 'True'
  - group: grafana.integreatly.org
    kinds: [GrafanaAlertRuleGroup]
    inProgress: >-
      self.?spec.suspend.orValue(false) ||
      condition('NoMatchingInstance').status == 'True'
    failed: condition('InvalidSpec').status == 'True'
    ready: condition('AlertGroupSynchronized').status == 'True'
  - group: grafana.integreatly.org
    kinds: [GrafanaContactPoint]
    inProgress: >-
      self.?spec.suspend.orValue(false) ||
      condition('NoMatchingInstance').status == 'True'
    failed: condition('InvalidSpec').status == 'True'
    ready: condition('ContactPointSynchronized').status == 'True'
  - group: grafana.integreatly.org
    kinds: [GrafanaNotificationPolicy]
    inProgress: >-
      self.?spec.suspend.orValue(false) ||
      condition('NoMatchingInstance').status == 'True'
    failed: condition('InvalidSpec').status == 'True'
    ready: condition('NotificationPolicySynchronized').status == 'True'
