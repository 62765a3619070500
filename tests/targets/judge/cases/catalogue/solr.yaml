kind: solr.apache.org/v1beta1/SolrCloud
object: {status: {replicas: 3, readyReplicas: 3, upToDateNodes: 3}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  upgrading: {with: {status: {upToDateNodes: 1}}}
