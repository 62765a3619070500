kind: metallb.io/v1beta1/IPAddressPool
passes:
  exists: {}
