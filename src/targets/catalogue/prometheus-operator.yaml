project: Prometheus Operator
rules:
  - group: monitoring.coreos.com
    kinds: [ServiceMonitor, PodMonitor, Probe, ScrapeConfig, PrometheusRule, AlertmanagerConfig]
    ready: "true"
