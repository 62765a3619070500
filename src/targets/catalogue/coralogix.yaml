project: Coralogix
rules:
  - group: coralogix.com
    ready: condition('RemoteSynced').status == 'True'
