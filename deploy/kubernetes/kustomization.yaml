apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - replicas.yaml
  - balancer.yaml
  - ../balancer
components: [] # or [tls]
labels:
  - pairs: { app.kubernetes.io/name: numdeck }
    includeSelectors: true
configMapGenerator:
  - name: numdeck-settings
    literals:
      # Without this line anyone may call, and the play and print pages are on.
      - NUMDECK_API_KEYS_FILE=/run/numdeck/api-keys
      - NUMDECK_DRAIN_SECONDS=5
images:
  # Point this at the registry that you pushed the image to.
  - name: numdeck
    newName: registry.example/numdeck
    newTag: 1.1.0
