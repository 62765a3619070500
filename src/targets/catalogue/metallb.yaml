project: MetalLB
rules:
  - group: metallb.io
    kinds: [IPAddressPool, L2Advertisement, BGPAdvertisement, BGPPeer, BFDProfile, Community]
    ready: "true"
