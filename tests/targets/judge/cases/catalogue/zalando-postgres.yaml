kind: acid.zalan.do/v1/postgresql
object: {status: {PostgresClusterStatus: Running}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  updating: {with: {status: {PostgresClusterStatus: Updating}}}
fails:
  failed: {with: {status: {PostgresClusterStatus: CreateFailed}}}
