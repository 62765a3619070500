project: Altinity ClickHouse
rules:
  - group: clickhouse.altinity.com
    kinds: [ClickHouseInstallation]
    failed: self.?status.status.orValue('') == 'Aborted'
    ready: self.?status.status.orValue('') == 'Completed'
    message: status.error
  - group: clickhouse-keeper.altinity.com
    kinds: [ClickHouseKeeperInstallation]
    failed: self.?status.status.orValue('') == 'Aborted'
    ready: self.?status.status.orValue('') == 'Completed'
    message: status.error
