kind: gateway.solo.io/v1/Gateway
object: {status: {statuses: {gloo-system: {state: Accepted}}}}
passes:
  healthy: {}
  an older release: {with: {status: {statuses: null, state: 1}}}
waits:
  new: {with: {status: null}}
  pending: {with: {status: {statuses: {gloo-system: {state: Pending}}}}}
  its proxy is pending: {with: {status: {statuses: {gloo-system: {subresourceStatuses: {proxy: {state: Pending}}}}}}}
  a warning from one of two: {with: {status: {statuses: {other: {state: Warning}}}}}
fails:
  rejected: {with: {status: {statuses: {gloo-system: {state: 2}}}}}
---
kind: gloo.solo.io/v1/Proxy
object: {status: {statuses: {gloo-system: {state: Accepted}}}}
passes:
  healthy: {}
  an older release: {with: {status: {statuses: null, state: 1}}}
waits:
  new: {with: {status: null}}
  pending: {with: {status: {statuses: {gloo-system: {state: Pending}}}}}
  its proxy is pending: {with: {status: {statuses: {gloo-system: {subresourceStatuses: {proxy: {state: Pending}}}}}}}
  a warning from one of two: {with: {status: {statuses: {other: {state: Warning}}}}}
fails:
  rejected: {with: {status: {statuses: {gloo-system: {state: 2}}}}}
