kind: monitoring.coreos.com/v1/ServiceMonitor
passes:
  exists: {}
