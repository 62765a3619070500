project: Google Cloud
rules:
  - group: networking.gke.io
    kinds: [ManagedCertificate]
    failed: self.?status.certificateStatus.orValue('') == 'ProvisioningFailedPermanently'
    ready: self.?status.certificateStatus.orValue('') == 'Active'
  - group: networking.gke.io
    kinds: [FrontendConfig]
    ready: "true"
  - group: cloud.google.com
    kinds: [BackendConfig]
    ready: "true"
  - group: core.cnrm.cloud.google.com
    kinds: [ConfigConnector, ConfigConnectorContext]
    ready: self.?status.healthy.orValue(false) && size(self.?status.errors.orValue([])) == 0
