kind: operator.victoriametrics.com/v1beta1/VMAgent
object: {status: {updateStatus: operational}}
passes:
  healthy: {}
  an older release: {with: {status: {updateStatus: null, status: operational}}}
waits:
  new: {with: {status: null}}
  updating: {with: {status: {updateStatus: expanding}}}
  an error that is retried: {with: {status: {updateStatus: failed}}}
