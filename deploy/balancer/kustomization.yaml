# Kustomize reads a file only from its own folder, so this hands the config to ../kubernetes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: numdeck-balancer
    files: [haproxy.cfg]
