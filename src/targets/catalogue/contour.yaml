project: Contour
rules:
  - group: projectcontour.io
    kinds: [HTTPProxy, ExtensionService]
    ready: >-
      condition('Valid').status == 'True' ||
      condition('Valid').status == '' &&
      self.?status.currentStatus.orValue('') == 'valid'
    message: status.description
  - group: projectcontour.io
    kinds: [TLSCertificateDelegation]
    ready: "true"
