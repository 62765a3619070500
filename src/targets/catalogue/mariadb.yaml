project: MariaDB Operator
rules:
  # Complete is True once the Job has ended, however it ended.
  - &backup
    group: k8s.mariadb.com
    kinds: [Backup, PhysicalBackup, Restore, SqlJob]
    inProgress: condition('Complete').reason == 'CronJobFailed'
    failed: condition('Complete').reason == 'JobFailed'
    ready: condition('Complete').status == 'True'
  - {<<: *backup, group: mariadb.mmontes.io}
