kind: k8s.mariadb.com/v1alpha1/Backup
object: {status: {conditions: [{type: Complete, status: "True", reason: JobComplete}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  running: {with: {status: {conditions: [{type: Complete, status: "False", reason: JobRunning}]}}}
fails:
  complete, but failed: {with: {status: {conditions: [{type: Complete, status: "True", reason: JobFailed}]}}}
