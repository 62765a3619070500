project: MongoDB
rules:
  - group: mongodbcommunity.mongodb.com
    kinds: [MongoDBCommunity]
    failed: self.?status.phase.orValue('') == 'Failed'
    ready: self.?status.phase.orValue('') == 'Running'
    message: status.message
  - group: mongodb.com
    kinds: [MongoDB, MongoDBMultiCluster]
    failed: self.?status.phase.orValue('') == 'Failed'
    ready: self.?status.phase.orValue('') == 'Running'
    message: status.message
