# What the data sources of hashicorp/kubernetes read. NAMESPACE is the test's own.
apiVersion: v1
kind: ConfigMap
metadata: {name: full, labels: {app: web, app.kubernetes.io/name: web}, annotations: {kubernetes.io/description: kept}}
immutable: true
data: {a: "1", text: "two\nlines\n"}
binaryData: {raw: /wD+}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: bare}
---
apiVersion: v1
kind: Secret
metadata: {name: full, labels: {app: web}}
type: example.com/login
stringData: {user: admin, password: open-sesame}
---
apiVersion: v1
kind: Secret
metadata: {name: bare}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: full}
automountServiceAccountToken: true
secrets: [{name: full}, {name: bare}]
imagePullSecrets: [{name: z}, {name: a}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: bare}
---
apiVersion: v1
kind: Service
metadata: {name: full, labels: {app: web}}
spec:
  type: LoadBalancer
  selector: {app: web}
  sessionAffinity: ClientIP
  externalTrafficPolicy: Local
  loadBalancerSourceRanges: [192.0.2.0/24]
  ports: [{name: http, port: 80, targetPort: 8080}, {name: dns, port: 53, protocol: UDP, targetPort: dns, appProtocol: dns}]
---
apiVersion: v1
kind: Service
metadata: {name: bare}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Pod
metadata: {name: full, labels: {app: web}}
spec:
  serviceAccountName: full
  schedulerName: none
  securityContext: {runAsUser: 1000, supplementalGroups: [3, 4], seccompProfile: {type: RuntimeDefault}}
  tolerations: [{key: dedicated, operator: Exists, effect: NoSchedule}]
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 1, podAffinityTerm: {topologyKey: zone, labelSelector: {matchExpressions: [{key: app, operator: In, values: [web]}]}}}
  initContainers: [{name: init, image: busybox, command: [sh, -c, "true"]}]
  containers:
  - name: web
    image: nginx
    ports: [{name: http, containerPort: 80}]
    env: [{name: A, value: b}, {name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}, {name: P, valueFrom: {secretKeyRef: {name: full, key: user}}}]
    envFrom: [{configMapRef: {name: full}}]
    resources: {limits: {cpu: "0.5", memory: 1Gi}}
    livenessProbe: {httpGet: {port: http, path: /}}
    securityContext: {capabilities: {drop: [ALL]}, readOnlyRootFilesystem: true}
    volumeMounts: [{name: config, mountPath: /etc/web}]
  volumes:
  - {name: config, configMap: {name: full, items: [{key: a, path: a, mode: 256}]}}
  - {name: scratch, emptyDir: {}}
  - {name: both, projected: {sources: [{secret: {name: full}}, {configMap: {name: bare}}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: bare}
spec: {serviceAccountName: bare, schedulerName: none, containers: [{name: web, image: nginx}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: full}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ""
  selector: {matchLabels: {never: bound}}
  resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: NAMESPACE}
spec:
  accessModes: [ReadWriteMany]
  capacity: {storage: 2Gi}
  storageClassName: NAMESPACE
  mountOptions: [hard]
  csi: {driver: example.com, volumeHandle: one, volumeAttributes: {a: b}}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: NAMESPACE}
provisioner: example.com/disk
parameters: {type: fast}
allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a, b]}]}]
---
apiVersion: v1
kind: Endpoints
metadata: {name: full}
subsets: [{addresses: [{ip: 192.0.2.1, hostname: one}], notReadyAddresses: [{ip: 192.0.2.2}], ports: [{name: http, port: 80}]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: full}
addressType: IPv4
endpoints: [{addresses: [192.0.2.1], conditions: {ready: true}, zone: a, targetRef: {name: full, namespace: x}}, {addresses: [192.0.2.2]}]
ports: [{name: http, port: 80, appProtocol: http}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: full}
spec:
  ingressClassName: none
  defaultBackend: {service: {name: bare, port: {number: 80}}}
  tls: [{hosts: [example.com], secretName: full}]
  rules: [{host: example.com, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: full, port: {name: http}}}}]}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: NAMESPACE}
webhooks:
# No group has this name, so the webhook is never called.
- name: never.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  objectSelector: {matchLabels: {app: web}}
  rules: [{apiGroups: [never.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]
  clientConfig: {service: {namespace: NAMESPACE, name: bare, path: /admit}}
---
apiVersion: v1
kind: Node
metadata: {name: NAMESPACE, labels: {test: NAMESPACE}}
spec: {unschedulable: true, providerID: "test://one", taints: [{key: dedicated, value: test, effect: NoSchedule}, {key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}
