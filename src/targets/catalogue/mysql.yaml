project: MySQL Operator
rules:
  - group: mysql.oracle.com
    kinds: [InnoDBCluster]
    ready: self.?status.cluster.status.orValue('') == 'ONLINE'
