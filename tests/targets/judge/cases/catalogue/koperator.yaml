kind: kafka.banzaicloud.io/v1beta1/KafkaCluster
object: {spec: {brokers: [{id: 0}]}, status: {state: ClusterRunning, brokersState: {"0": {configurationState: ConfigInSync}}}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  upgrading: {with: {status: {state: ClusterRollingUpgrading}}}
  a broker is behind: {with: {status: {brokersState: {"0": {configurationState: ConfigOutOfSync}}}}}
  rebalancing: {with: {status: {brokersState: {"0": {gracefulActionState: {cruiseControlState: GracefulUpscaleRunning}}}}}}
  a broker is being removed: {with: {spec: {brokers: []}}}
  a broker is added: {with: {spec: {brokers: [{id: 0}, {id: 1}]}}}
