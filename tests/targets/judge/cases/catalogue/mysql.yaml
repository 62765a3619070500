kind: mysql.oracle.com/v2/InnoDBCluster
object: {status: {cluster: {status: ONLINE}}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  online_partial: {with: {status: {cluster: {status: ONLINE_PARTIAL}}}}
