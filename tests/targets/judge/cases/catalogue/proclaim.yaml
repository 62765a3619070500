kind: proclaim.dogmatiq.io/v1/DNSSDServiceInstance
object: {status: {conditions: [{type: Adopted, status: "True"}, {type: Advertised, status: "True"}, {type: Discoverable, status: "True"}]}}
passes:
  healthy: {}
waits:
  new: {with: {status: null}}
  propagating: {with: {status: {conditions: [{type: Adopted, status: "True"}, {type: Advertised, status: "True"}, {type: Discoverable, status: "False"}]}}}
  an update is refused: {with: {status: {conditions: [{type: Adopted, status: "True"}, {type: Advertised, status: "False"}, {type: Discoverable, status: "True"}]}}}
