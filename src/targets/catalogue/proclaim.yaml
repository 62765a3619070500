project: Proclaim
rules:
  - group: proclaim.dogmatiq.io
    kinds: [DNSSDServiceInstance]
    ready: >-
      condition('Adopted').status in ['', 'True'] &&
      condition('Advertised').status in ['', 'True'] &&
      condition('Discoverable').status == 'True'
