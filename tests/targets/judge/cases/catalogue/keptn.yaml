kind: lifecycle.keptn.sh/v1/KeptnAppVersion
object: {status: {status: Succeeded}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  progressing: {with: {status: {status: Progressing}}}
fails:
  failed: {with: {status: {status: Failed}}}
---
kind: lifecycle.keptn.sh/v1/KeptnEvaluation
object: {status: {overallStatus: Succeeded}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  progressing: {with: {status: {overallStatus: Progressing}}}
fails:
  failed: {with: {status: {overallStatus: Failed}}}
---
kind: metrics.keptn.sh/v1/KeptnMetric
object: {status: {value: "0.4"}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  its query fails: {with: {status: {errMsg: no data}}}
---
kind: metrics.keptn.sh/v1/Analysis
object: {status: {state: Completed, pass: true}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  running: {with: {status: {state: Progressing, pass: null}}}
  only a warning: {with: {status: {pass: false, warning: true}}}
fails:
  failed: {with: {status: {pass: false}}}
