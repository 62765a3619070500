kind: longhorn.io/v1beta2/Volume
object: {status: {state: attached, robustness: healthy}}
passes:
  healthy: {}
  not in use: {with: {status: {state: detached, robustness: unknown}}}
waits:
  new: {with: {status: null}}
  rebuilding: {with: {status: {robustness: degraded}}}
  restoring: {with: {status: {state: detached, restoreRequired: true}}}
fails:
  faulted: {with: {status: {state: detached, robustness: faulted}}}
