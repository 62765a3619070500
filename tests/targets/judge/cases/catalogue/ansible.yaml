kind: tower.ansible.com/v1alpha1/AnsibleJob
object: {status: {ansibleJobResult: {status: successful}}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  running: {with: {status: {ansibleJobResult: {status: running}}}}
fails:
  failed: {with: {status: {ansibleJobResult: {status: failed}}}}
