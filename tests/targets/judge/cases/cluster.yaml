kind: v1/Service
object: {spec: {type: LoadBalancer, clusterIP: 10.0.0.9}}
passes:
  inside the cluster: {with: {spec: {type: ClusterIP}}}
  a host name: {with: {status: {loadBalancer: {ingress: [{hostname: lb.example}]}}}}
waits:
  no address: {says: no address}
  an empty entry: {with: {status: {loadBalancer: {ingress: [{}]}}}, says: no address}
---
kind: networking.k8s.io/v1/Ingress
passes:
  an address: {with: {status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}}}
waits:
  no address: {says: no address}
---
kind: v1/Namespace
passes:
  active: {with: {status: {phase: Active}}}
waits:
  terminating: {with: {status: {phase: Terminating}}, says: "Terminating, expected Active"}
---
kind: v1/PersistentVolumeClaim
passes:
  bound: {with: {status: {phase: Bound}}}
waits:
  lost: {with: {status: {phase: Lost}}, says: Lost}
---
kind: v1/PersistentVolume
passes:
  available: {with: {status: {phase: Available}}}
waits:
  released: {with: {status: {phase: Released}}, says: Released}
fails:
  failed: {with: {status: {phase: Failed}}, says: Failed}
---
kind: v1/Node
passes:
  ready: {with: {status: {conditions: [{type: MemoryPressure, status: "False"}, {type: Ready, status: "True"}]}}}
waits:
  new: {says: Ready is missing}
---
kind: apiregistration.k8s.io/v1/APIService
passes:
  available: {with: {status: {conditions: [{type: Available, status: "True"}]}}}
waits:
  down: {with: {status: {conditions: [{type: Available, status: "False", reason: MissingEndpoints}]}}, says: MissingEndpoints}
---
kind: autoscaling/v2/HorizontalPodAutoscaler
passes:
  scaling: {with: {status: {conditions: [&able {type: AbleToScale, status: "True"}, {type: ScalingActive, status: "True"}]}}}
  its workload is at zero: {with: {status: {conditions: [*able, {type: ScalingActive, status: "False", reason: ScalingDisabled}]}}}
waits:
  new: {says: AbleToScale is missing}
  no metrics: {with: {status: {conditions: [*able, {type: ScalingActive, status: "False"}]}}, says: ScalingActive is False}
---
kind: apiextensions.k8s.io/v1/CustomResourceDefinition
passes:
  established by an earlier generation:
    with: {status: {conditions: [{type: Established, status: "True", observedGeneration: 1}]}}
waits:
  new: {with: {status: {conditions: null}}, says: Established is missing}
  installing: {with: {status: {conditions: [{type: Established, status: "False", reason: Installing}]}}, says: Installing}
fails:
  names taken: {with: {status: {conditions: [{type: NamesAccepted, status: "False"}]}}, says: NamesAccepted}
  not accepted: {with: {status: {conditions: [{type: Established, status: "False", reason: NotAccepted}]}}, says: NotAccepted}
---
kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
passes:
  injected: {with: {webhooks: [&good {name: a.example, clientConfig: {service: {name: s}, caBundle: Y2E=}}]}}
  by URL: {with: {webhooks: [{name: b.example, clientConfig: {url: "https://hook.example"}}]}}
waits:
  the second has none:
    {with: {webhooks: [*good, {name: b.example, clientConfig: {service: {name: s}}}]}, says: no caBundle, hides: b.example}
  empty: {with: {webhooks: [{clientConfig: {service: {}, caBundle: ""}}]}, says: no caBundle}
---
kind: admissionregistration.k8s.io/v1/MutatingWebhookConfiguration
waits:
  a placeholder: {with: {webhooks: [{clientConfig: {service: {}, caBundle: Cg==}}]}, says: no caBundle}
---
kind: certificates.k8s.io/v1/CertificateSigningRequest
passes:
  issued: {with: {status: {certificate: Y2E=, conditions: &approved [{type: Approved, status: "True"}]}}}
waits:
  new: {says: Approved is missing}
  approved: {with: {status: {conditions: *approved}}, says: certificate is missing}
fails:
  denied: {with: {status: {conditions: [{type: Denied, status: "True"}]}}, says: Denied}
---
kind: storage.k8s.io/v1/VolumeAttachment
passes:
  attached: {with: {status: {attached: true}}}
waits:
  new: {says: not attached}
---
kind: resource.k8s.io/v1/ResourceClaim
passes:
  allocated: {with: {status: {allocation: {}}}}
waits:
  new: {says: allocation is missing}
---
kind: storagemigration.k8s.io/v1alpha1/StorageVersionMigration
passes:
  done: {with: {status: {conditions: [{type: Succeeded, status: "True"}]}}}
waits:
  new: {says: Succeeded is missing}
---
kind: policy/v1/PodDisruptionBudget
passes:
  observed: {with: {status: {observedGeneration: 2}}}
  it allows no disruption:
    with: {status: {observedGeneration: 2, conditions: [{type: DisruptionAllowed, status: "False", reason: InsufficientPods}]}}
waits:
  new: {with: {status: {disruptionsAllowed: 0}}, says: has not reported}
  it cannot be worked out:
    {with: {status: {observedGeneration: 2, conditions: [{type: DisruptionAllowed, status: "False", reason: SyncFailed}]}}, says: SyncFailed}
  stale: {with: {status: {observedGeneration: 1}}, says: stale}
---
kind: v1/ConfigMap
passes:
  exists: {}
  being deleted, with no validators: {validators: [], with: &deleted {metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}}
  being deleted, with a jsonPointer:
    {validators: [{jsonPointer: {pointer: /metadata/name, value: it}}], with: *deleted}
waits:
  being deleted: {with: *deleted, says: being deleted}
  being deleted, with a matchCondition: {validators: [{matchCondition: {type: Ready}}], with: *deleted, says: being deleted}
---
kind: rbac.authorization.k8s.io/v1/Role
passes:
  exists: {}
---
kind: groupsnapshot.storage.k8s.io/v1beta1/VolumeGroupSnapshot
waits:
  a custom kind despite its group: {says: reports no readiness}
---
kind: example.com/v1/Deployment
waits:
  a custom kind despite its name: {says: reports no readiness}
---
kind: gate.sh/v1alpha1/Gate
passes:
  opened: {with: {status: {observedGeneration: 2, conditions: &open [{type: Ready, status: "True"}]}}}
  by its state: {validators: [{jsonPointer: {pointer: /status/state, value: Opened}}], with: {status: {state: Opened}}}
waits:
  new: {with: {status: {observedGeneration: -1}}, says: no controller has seen it}
  opened for the spec before: {with: {status: {observedGeneration: 1, conditions: *open}}, says: stale}
  closed:
    with: {status: {conditions: [{type: Ready, status: "False", reason: WindowClosed, message: echo}]}}
    says: WindowClosed
    never: echo
fails:
  stalled:
    with: {status: {conditions: [{type: Stalled, status: "True", reason: Timeout, message: echo}]}}
    says: Timeout
    never: echo
---
kind: gate.sh/v1alpha1/Passage
passes:
  succeeded: {with: {status: {phase: Succeeded}}}
waits:
  running: {with: {status: {phase: Running}}, says: Running}
fails:
  aborted: {with: {status: {phase: Aborted}}, says: Aborted}
---
kind: v1/Secret
object: {type: Opaque, metadata: {labels: {team: blue}, annotations: {note: c2VjcmV0}}, data: {password: c2VjcmV0}}
passes:
  has a key: {validators: [{jsonPointer: {pointer: /data/password, operator: Exists}}]}
  holds a value: {validators: [{jsonPointer: {pointer: /data/password, value: c2VjcmV0}}]}
waits:
  lacks a key: {validators: [{jsonPointer: {pointer: /data/user, operator: Exists}}], says: /data/user is missing}
  holds another value: {validators: [{jsonPointer: {pointer: /data/password, value: x}}], says: never shown, never: c2VjcmV0}
  holds a refused value:
    {validators: [{jsonPointer: {pointer: /data/password, operator: NotEquals, value: c2VjcmV0}}], says: never shown, never: c2VjcmV0}
  annotations are content:
    {validators: [{jsonPointer: {pointer: /metadata/annotations/note, value: x}}], says: never shown, never: c2VjcmV0}
  content as valueFrom: {validators: [{jsonPointer: {pointer: /type, valueFrom: /data/password}}], says: /data/password, never: c2VjcmV0}
  content equal to a label:
    validators: [{jsonPointer: {pointer: /metadata/labels/team, operator: NotEquals, valueFrom: /data/password}}]
    with: {metadata: {labels: {team: c2VjcmV0}}}
    says: never shown
    never: c2VjcmV0
  the type is not content: {validators: [{jsonPointer: {pointer: /type, value: x}}], says: not shown, hides: Opaque}
  labels are not content: {validators: [{jsonPointer: {pointer: /metadata/labels/team, value: x}}], says: not shown, hides: blue}
