kind: cassandra.datastax.com/v1beta1/CassandraDatacenter
object: {status: {cassandraOperatorProgress: Ready, conditions: [{type: Ready, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  updating: {with: {status: {cassandraOperatorProgress: Updating}}}
  stopped: {with: {spec: {stopped: true}}}
fails:
  invalid: {with: {status: {conditions: [{type: Ready, status: "True"}, {type: Valid, status: "False"}]}}}
