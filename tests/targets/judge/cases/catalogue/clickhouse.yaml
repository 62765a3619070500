kind: clickhouse.altinity.com/v1/ClickHouseInstallation
object: {status: {status: Completed}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  inprogress: {with: {status: {status: InProgress}}}
fails:
  failed: {with: {status: {status: Aborted}}}
---
kind: clickhouse-keeper.altinity.com/v1/ClickHouseKeeperInstallation
object: {status: {status: Completed}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  inprogress: {with: {status: {status: InProgress}}}
fails:
  failed: {with: {status: {status: Aborted}}}
