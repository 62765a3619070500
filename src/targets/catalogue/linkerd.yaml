project: Linkerd
rules:
  - group: policy.linkerd.io
    kinds: [Server, ServerAuthorization, AuthorizationPolicy, MeshTLSAuthentication,
      NetworkAuthentication]
    ready: "true"
  - group: linkerd.io
    kinds: [ServiceProfile]
    ready: "true"
