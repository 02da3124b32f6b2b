# What people make with kubectl. NAME stands for a name that is unique in the cluster.
apiVersion: apps/v1
kind: Deployment
metadata: {name: NAME, labels: {app: NAME, spare: label}}
spec:
  replicas: 2
  selector: {matchLabels: {app: NAME}}
  template:
    metadata: {labels: {app: NAME}}
    spec:
      containers:
        - name: web
          image: nginx:1.27
          ports: [{containerPort: 80}]
          env:
            - {name: SETTINGS, value: '{"b": 1, "a": [true]}'}
            - {name: TEMPLATE, value: '${not} %{hcl}'}
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: LIMIT, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
          resources: {limits: {cpu: "0.5"}}
          readinessProbe: {httpGet: {path: /ready, port: 80}}
          securityContext: {allowPrivilegeEscalation: false}
          volumeMounts: [{name: scratch, mountPath: /tmp}]
      volumes:
        - {name: scratch, emptyDir: {}}
        - {name: settings, configMap: {name: NAME}}
        - {name: all, projected: {sources: [{configMap: {name: NAME}}, {serviceAccountToken: {path: token}}]}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: NAME}
spec:
  serviceName: NAME
  replicas: 0
  selector: {matchLabels: {db: NAME}}
  template:
    metadata: {labels: {db: NAME}}
    spec: {containers: [{name: db, image: postgres}]}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: NAME}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: once
          image: busybox:1.36
          env:
            - {name: LIMIT, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
            - {name: SETTINGS, value: '[1, 2]'}
---
apiVersion: v1
kind: Service
metadata: {name: NAME}
spec: {type: NodePort, selector: {app: NAME}, ports: [{port: 80}]}
---
apiVersion: v1
kind: Secret
metadata: {name: NAME}
stringData: {password: hunter2-hunter2}
data: {binary: /wD/}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: NAME}
spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 1024Mi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: NAME}
spec:
  containers: [{name: app, image: nginx:1.27}]
  tolerations: [{key: spot, operator: Exists}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: NAME}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: NAME}
subjects: [{kind: User, name: ada}, {kind: ServiceAccount, name: NAME, namespace: default}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: NAME}
spec:
  selector: {matchLabels: {agent: NAME}}
  template:
    metadata: {labels: {agent: NAME}}
    spec: {containers: [{name: agent, image: "agent:1", imagePullPolicy: Always}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: NAME}
spec:
  schedule: "0 0 29 2 *"
  jobTemplate: {spec: {template: {spec: {restartPolicy: OnFailure, containers: [{name: tick, image: busybox}]}}}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: NAME}
data: {text: "two\nlines\n", empty: "", json: '{"a": 1}'}
binaryData: {binary: /wD/}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: NAME}
automountServiceAccountToken: false
imagePullSecrets: [{name: registry}, {name: mirror}]
---
apiVersion: v1
kind: Namespace
metadata: {name: NAME, labels: {pod-security.kubernetes.io/warn: baseline}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: NAME}
spec: {accessModes: [ReadOnlyMany], storageClassName: NAME, capacity: {storage: 1Gi}, hostPath: {path: /data}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: NAME}
spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 1Ti}}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: NAME}
spec: {hard: {count/replicationcontrollers: "10"}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: NAME}
rules: [{apiGroups: [""], resources: [pods, configmaps], verbs: [watch, get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: NAME}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: NAME}
spec:
  rules: [{host: shop.example.com, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: NAME, port: {number: 80}}}}]}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: NAME}
spec:
  podSelector: {}
  ingress: [{from: [{namespaceSelector: {}}], ports: [{port: 80}]}, {}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: NAME}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: absent}
  maxReplicas: 3
  behavior: {scaleDown: {stabilizationWindowSeconds: 60}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: NAME}
spec: {maxUnavailable: 0, selector: {}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: NAME}
provisioner: example.com/disk
parameters: {type: fast}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: NAME}
value: 0
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: NAME}
webhooks:
  - name: nothing.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {namespace: NAME, name: absent}}
    rules: [{apiGroups: [nothing.example.com], apiVersions: [v1], operations: [CREATE], resources: [nothings]}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.NAME.example.org}
spec:
  group: NAME.example.org
  scope: Namespaced
  names: {kind: Thing, plural: things}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, description: a < b}}}]
