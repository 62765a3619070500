kind: opensearch.opster.io/v1/OpenSearchCluster
object: {status: {phase: RUNNING, health: green}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  upgrading: {with: {status: {phase: UPGRADING}}}
  red: {with: {status: {health: red}}}
