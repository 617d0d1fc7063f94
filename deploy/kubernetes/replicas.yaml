# Each replica has a volume of its own for grades that wait for an LMS, since the usual storage
# classes cannot share one between nodes.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: numdeck-replicas
spec:
  serviceName: numdeck-replicas
  # No pod waits for another to start. A rollout still replaces one at a time.
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app.kubernetes.io/component: replica }
  template:
    metadata:
      labels: { app.kubernetes.io/component: replica }
    spec:
      automountServiceAccountToken: false
      # Or the service named numdeck would add NUMDECK_* variables of its own.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001 # a new volume belongs to root
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/component: replica }
      containers:
        - name: numdeck
          image: numdeck
          envFrom:
            - configMapRef: { name: numdeck-settings }
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: http, containerPort: 8080 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          livenessProbe:
            grpc: { port: 50051 }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6 # a flooded gRPC port cancels some checks too
          lifecycle:
            preStop:
              sleep: { seconds: 35 } # DNS may take 30 s to show the balancer its successor
          resources:
            # One worker fills one core. The second is for the solver's threads.
            requests: { cpu: "1", memory: 512Mi }
            limits: { cpu: "2", memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /run/numdeck, readOnly: true }
            - { name: state, mountPath: /var/lib/numdeck }
      volumes:
        - name: secrets
          secret: { secretName: numdeck, optional: true }
  volumeClaimTemplates:
    - metadata: { name: state }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 2Gi } # a full outbox of the largest grades takes 1 GB
---
# Headless, so that its name gives the address of every ready pod.
apiVersion: v1
kind: Service
metadata:
  name: numdeck-replicas
spec:
  clusterIP: None
  selector: { app.kubernetes.io/component: replica }
  ports:
    - { name: grpc, port: 50051, targetPort: grpc }
    - { name: http, port: 8080, targetPort: http }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: numdeck-replicas
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: StatefulSet, name: numdeck-replicas }
  minReplicas: 2
  maxReplicas: 20
  behavior:
    # Nothing would send the grades on a removed replica's volume. Without LTI, this may be Max.
    scaleDown: { selectPolicy: Disabled }
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 60 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: numdeck-replicas
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/component: replica }
