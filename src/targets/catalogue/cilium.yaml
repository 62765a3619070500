project: Cilium
rules:
  - group: cilium.io
    kinds: [CiliumNetworkPolicy, CiliumClusterwideNetworkPolicy]
    failed: condition('Valid').status == 'False'
    ready: "true"
