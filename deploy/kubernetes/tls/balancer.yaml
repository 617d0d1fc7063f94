apiVersion: apps/v1
kind: Deployment
metadata:
  name: numdeck-balancer
spec:
  template:
    spec:
      containers:
        - name: haproxy
          env:
            - { name: TLS_PEM, value: /run/numdeck/tls.pem }
          volumeMounts:
            - { name: tls, mountPath: /run/numdeck, readOnly: true }
      volumes:
        - name: tls
          secret:
            secretName: numdeck-tls
            items:
              - { key: tls.crt, path: tls.pem }
              - { key: tls.key, path: tls.pem.key } # where HAProxy looks for it
---
apiVersion: v1
kind: Service
metadata:
  name: numdeck
spec:
  ports:
    - { port: 50051, appProtocol: https }
    - { port: 8080, appProtocol: https }
