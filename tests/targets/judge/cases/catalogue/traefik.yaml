kind: traefik.io/v1alpha1/IngressRoute
passes:
  exists: {}
