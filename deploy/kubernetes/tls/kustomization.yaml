# Ends TLS at the balancer, with the certificate in the secret numdeck-tls.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: balancer.yaml
