kind: minio.min.io/v2/Tenant
object: {status: {currentState: Initialized, healthStatus: green}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  upgrading: {with: {status: {currentState: Updating MinIO Version}}}
  no quorum: {with: {status: {healthStatus: red}}}
fails:
  a second tenant: {with: {status: {currentState: Another MinIO Tenant already exists in the namespace}}}
