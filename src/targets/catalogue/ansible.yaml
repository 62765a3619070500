project: AWX Resource Operator
rules:
  - group: tower.ansible.com
    kinds: [AnsibleJob]
    failed: self.?status.ansibleJobResult.status.orValue('') in ['failed', 'error', 'canceled']
    ready: self.?status.ansibleJobResult.status.orValue('') == 'successful'
