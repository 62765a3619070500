project: Gloo Edge
rules:
  # Each controller reports under its namespace, with a state by name or by number. Older releases
  # have one state for all.
  - group: gateway.solo.io
    kinds: [Gateway, MatchableHttpGateway, RouteOption, RouteTable, VirtualHostOption,
      VirtualService]
    inProgress: >-
      (has(self.?status.statuses) ? status.statuses.map(ns, status.statuses[ns]) :
      [{?'subresourceStatuses': self.?status.subresourceStatuses}]).exists(report,
      report.?subresourceStatuses.orValue({}).exists(name,
      !(report.subresourceStatuses[name].?state.orValue(0) in ['Accepted', 1])))
    failed: >-
      self.?status.state.orValue(0) in ['Rejected', 2] ||
      self.?status.statuses.orValue({}).exists(ns, status.statuses[ns].?state.orValue(0) in
      ['Rejected', 2])
    ready: >-
      has(self.?status.statuses) ? size(self.?status.statuses.orValue({})) > 0 &&
      self.?status.statuses.orValue({}).all(ns, status.statuses[ns].?state.orValue(0) in
      ['Accepted', 1]) :
      self.?status.state.orValue(0) in ['Accepted', 1]
  - group: gloo.solo.io
    kinds: [Proxy, Settings, Upstream, UpstreamGroup]
    inProgress: >-
      (has(self.?status.statuses) ? status.statuses.map(ns, status.statuses[ns]) :
      [{?'subresourceStatuses': self.?status.subresourceStatuses}]).exists(report,
      report.?subresourceStatuses.orValue({}).exists(name,
      !(report.subresourceStatuses[name].?state.orValue(0) in ['Accepted', 1])))
    failed: >-
      self.?status.state.orValue(0) in ['Rejected', 2] ||
      self.?status.statuses.orValue({}).exists(ns, status.statuses[ns].?state.orValue(0) in
      ['Rejected', 2])
    ready: >-
      has(self.?status.statuses) ? size(self.?status.statuses.orValue({})) > 0 &&
      self.?status.statuses.orValue({}).all(ns, status.statuses[ns].?state.orValue(0) in
      ['Accepted', 1]) :
      self.?status.state.orValue(0) in ['Accepted', 1]
