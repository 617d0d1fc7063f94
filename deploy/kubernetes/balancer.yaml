# A plain Service balances connections, and a gRPC client keeps one. HAProxy balances each call.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: numdeck-balancer
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: { app.kubernetes.io/component: balancer }
  template:
    metadata:
      labels: { app.kubernetes.io/component: balancer }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 99
        runAsGroup: 99
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/component: balancer }
      containers:
        - name: haproxy
          image: haproxy:2.6-alpine
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: { fieldPath: metadata.namespace }
            # In full, since HAProxy uses no search domains.
            - name: REPLICAS
              value: numdeck-replicas.$(NAMESPACE).svc.cluster.local
            - name: PROBE_PORT
              value: "8081"
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: http, containerPort: 8080 }
            - { name: probe, containerPort: 8081 }
          readinessProbe:
            httpGet: { path: /healthz, port: probe }
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            tcpSocket: { port: probe }
          lifecycle:
            preStop:
              exec: { command: [sleep, "5"] } # until the Service has stopped sending to it
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { cpu: "1", memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /usr/local/etc/haproxy, readOnly: true }
      volumes:
        - name: config
          configMap: { name: numdeck-balancer }
---
apiVersion: v1
kind: Service
metadata:
  name: numdeck
spec:
  selector: { app.kubernetes.io/component: balancer }
  ports:
    - { name: grpc, port: 50051, targetPort: grpc, appProtocol: kubernetes.io/h2c }
    - { name: http, port: 8080, targetPort: http, appProtocol: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: numdeck-balancer
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/component: balancer }
