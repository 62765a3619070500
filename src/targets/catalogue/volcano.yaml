project: Volcano
rules:
  - group: batch.volcano.sh
    kinds: [Job]
    failed: self.?status.state.phase.orValue('') in ['Failed', 'Terminated']
    ready: self.?status.state.phase.orValue('') == 'Completed'
    message: status.state.message
