project: Traefik
rules:
  - &rule
    group: traefik.io
    ready: "true"
  - {<<: *rule, group: traefik.containo.us}
