kind: notification.toolkit.fluxcd.io/v1beta3/Alert
passes:
  exists: {}
waits:
  suspended: {with: {spec: {suspend: true}}}
  an old version that is not ready: {with: {status: {conditions: [{type: Ready, status: "False"}]}}}
