kind: networking.gke.io/v1/ManagedCertificate
object: {status: {certificateStatus: Active}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  provisioning: {with: {status: {certificateStatus: Provisioning}}}
  not renewed: {with: {status: {certificateStatus: RenewalFailed}}}
fails:
  failed: {with: {status: {certificateStatus: ProvisioningFailedPermanently}}}
---
kind: networking.gke.io/v1beta1/FrontendConfig
passes:
  exists: {}
---
kind: cloud.google.com/v1/BackendConfig
passes:
  exists: {}
---
kind: core.cnrm.cloud.google.com/v1beta1/ConfigConnector
object: {status: {healthy: true}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  an error: {with: {status: {healthy: false, errors: [no service account]}}}
