package catalog_test

// proof is one update of a kind's sample, and what the server does with it.
type proof struct {
	kind   string
	path   string // The row that it proves, or one of a row's exceptions.
	answer answer
	setup  string // Laid over the sample before it is created.
	change string // A JSON merge patch, in YAML.
}

type answer int

const (
	accepted answer = iota
	refused
	dropped // The server answers with success and changes nothing.
)

const (
	sealed      = `immutable: true`
	selector    = `spec: {selector: {matchLabels: {b: b}}}`
	indexed     = `spec: {completionMode: Indexed, completions: 2, parallelism: 2}`
	tolerant    = `spec: {tolerations: [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]}`
	gated       = `spec: {schedulingGates: [{name: a}, {name: b}]}`
	deadline    = `spec: {activeDeadlineSeconds: 50}`
	balancer    = `spec: {type: LoadBalancer, loadBalancerClass: example.com/a}`
	external    = `spec: {type: ExternalName, externalName: example.com, clusterIP: null, clusterIPs: null, ipFamilies: null, ipFamilyPolicy: null}`
	boundClaim  = `{spec: {storageClassName: expandable, volumeName: a}, status: {phase: Bound, capacity: {storage: 1Gi}}}`
	pinned      = `spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}}`
	expandable  = `spec: {csi: {controllerExpandSecretRef: {name: a, namespace: a}}}`
	otherDevice = `{devices: {requests: [{name: b, exactly: {deviceClassName: b}}]}}`
)

var proofs = []proof{
	{"ConfigMap", "data", refused, sealed, `data: {a: b}`},
	{"ConfigMap", "data", accepted, ``, `{data: {a: b}, immutable: true}`},
	{"ConfigMap", "binaryData", refused, sealed, `binaryData: {b: Yg==}`},
	{"ConfigMap", "binaryData", accepted, ``, `binaryData: {b: Yg==}`},
	{"ConfigMap", "immutable", refused, sealed, `immutable: false`},
	{"ConfigMap", "immutable", accepted, ``, sealed},
	{"Secret", "type", refused, ``, `type: example.com/a`},
	{"Secret", "data", refused, sealed, `data: {a: Yg==}`},
	{"Secret", "data", accepted, `immutable: false`, `data: {a: Yg==}`},
	{"Secret", "immutable", refused, sealed, `immutable: null`},
	{"Secret", "immutable", accepted, ``, sealed},
	{"ResourceQuota", "spec.scopes", refused, ``, `spec: {scopes: [BestEffort]}`},

	{"Pod", "spec", refused, ``, `spec: {containers: [{name: a, image: a, resources: {limits: {cpu: "1"}}}]}`},
	{"Pod", "spec.containers.image", accepted, ``, `spec: {containers: [{name: a, image: b}]}`},
	{"Pod", "spec.initContainers.image", accepted, `spec: {initContainers: [{name: b, image: a}]}`, `spec: {initContainers: [{name: b, image: b}]}`},
	{"Pod", "spec.activeDeadlineSeconds", accepted, ``, deadline},
	{"Pod", "spec.activeDeadlineSeconds", accepted, deadline, `spec: {activeDeadlineSeconds: 9}`},
	{"Pod", "spec.activeDeadlineSeconds", refused, deadline, `spec: {activeDeadlineSeconds: 100}`},
	{"Pod", "spec.activeDeadlineSeconds", refused, deadline, `spec: {activeDeadlineSeconds: null}`},
	{"Pod", "spec.tolerations", accepted, ``, tolerant},
	{"Pod", "spec.tolerations", refused, tolerant, `spec: {tolerations: null}`},
	{"Pod", "spec.tolerations", refused, tolerant, `spec: {tolerations: [{key: b, operator: Exists}]}`},
	{"Pod", "spec.tolerations.tolerationSeconds", accepted, tolerant, `spec: {tolerations: [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 9}]}`},
	{"Pod", "spec.schedulingGates", accepted, gated, `spec: {schedulingGates: [{name: b}]}`},
	{"Pod", "spec.schedulingGates", refused, ``, gated},

	{"Service", "spec.clusterIP", refused, `spec: {clusterIP: 10.96.0.11}`, `spec: {clusterIP: None}`},
	{"Service", "spec.clusterIP", accepted, `spec: {clusterIP: 10.96.0.12}`, external},
	{"Service", "spec.clusterIPs", refused, `spec: {clusterIP: 10.96.0.13, clusterIPs: [10.96.0.13]}`, `spec: {clusterIP: 10.96.0.14, clusterIPs: [10.96.0.14]}`},
	{"Service", "spec.clusterIPs", accepted, `spec: {clusterIP: 10.96.0.15, clusterIPs: [10.96.0.15]}`, external},
	{"Service", "spec.ipFamilies", refused, `spec: {ipFamilies: [IPv4]}`, `spec: {ipFamilies: [IPv6]}`},
	{"Service", "spec.ipFamilies", accepted, `spec: {ipFamilies: [IPv4]}`, external},
	{"Service", "spec.healthCheckNodePort", refused, `spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30011}`, `spec: {healthCheckNodePort: 30012}`},
	{"Service", "spec.healthCheckNodePort", accepted, `spec: {type: LoadBalancer}`, `spec: {externalTrafficPolicy: Local, healthCheckNodePort: 30013}`},
	{"Service", "spec.loadBalancerClass", refused, balancer, `spec: {loadBalancerClass: null}`},
	{"Service", "spec.loadBalancerClass", refused, `spec: {type: LoadBalancer}`, balancer},
	{"Service", "spec.loadBalancerClass", accepted, ``, balancer},

	{"PersistentVolumeClaim", "spec.accessModes", refused, ``, `spec: {accessModes: [ReadWriteMany]}`},
	{"PersistentVolumeClaim", "spec.selector", refused, ``, selector},
	{"PersistentVolumeClaim", "spec.volumeMode", refused, ``, `spec: {volumeMode: Block}`},
	{"PersistentVolumeClaim", "spec.dataSource", refused, ``, `spec: {dataSource: {kind: PersistentVolumeClaim, name: a}}`},
	{"PersistentVolumeClaim", "spec.dataSourceRef", refused, ``, `spec: {dataSourceRef: {kind: PersistentVolumeClaim, name: a}}`},
	{"PersistentVolumeClaim", "spec.resources.limits", refused, boundClaim, `spec: {resources: {limits: {storage: 9Gi}}}`},
	{"PersistentVolumeClaim", "spec.resources.requests.storage", refused, boundClaim, `spec: {resources: {requests: {storage: 1Gi}}}`},
	{"PersistentVolumeClaim", "spec.resources.requests.storage", refused, ``, `spec: {resources: {requests: {storage: 900Mi}}}`},
	{"PersistentVolumeClaim", "spec.resources.requests.storage", accepted, boundClaim, `spec: {resources: {requests: {storage: 1500Mi}}}`},
	{"PersistentVolumeClaim", "spec.resources.requests.storage", accepted, boundClaim, `spec: {resources: {requests: {storage: 10Gi}}}`},
	{"PersistentVolumeClaim", "spec.storageClassName", refused, boundClaim, `spec: {storageClassName: b}`},
	{"PersistentVolumeClaim", "spec.storageClassName", accepted, ``, `spec: {storageClassName: b}`},
	{"PersistentVolumeClaim", "spec.volumeName", refused, boundClaim, `spec: {volumeName: b}`},
	{"PersistentVolumeClaim", "spec.volumeName", accepted, ``, `spec: {volumeName: b}`},

	{"PersistentVolume", "spec", refused, ``, `spec: {csi: {volumeHandle: b}}`},
	{"PersistentVolume", "spec", refused, ``, `spec: {volumeMode: Block}`},
	{"PersistentVolume", "spec.accessModes", accepted, ``, `spec: {accessModes: [ReadWriteMany]}`},
	{"PersistentVolume", "spec.capacity", accepted, ``, `spec: {capacity: {storage: 1Gi}}`},
	{"PersistentVolume", "spec.claimRef", accepted, `spec: {claimRef: {name: a}}`, `spec: {claimRef: {name: b}}`},
	{"PersistentVolume", "spec.mountOptions", accepted, ``, `spec: {mountOptions: [ro]}`},
	{"PersistentVolume", "spec.persistentVolumeReclaimPolicy", accepted, ``, `spec: {persistentVolumeReclaimPolicy: Delete}`},
	{"PersistentVolume", "spec.storageClassName", accepted, `spec: {storageClassName: a}`, `spec: {storageClassName: b}`},
	{"PersistentVolume", "spec.volumeAttributesClassName", accepted, ``, `spec: {volumeAttributesClassName: a}`},
	{"PersistentVolume", "spec.nodeAffinity", accepted, ``, pinned},
	{"PersistentVolume", "spec.nodeAffinity", refused, pinned, `spec: {nodeAffinity: null}`},
	{"PersistentVolume", "spec.csi.controllerExpandSecretRef", accepted, ``, expandable},
	{"PersistentVolume", "spec.csi.controllerExpandSecretRef", refused, expandable, `spec: {csi: {controllerExpandSecretRef: {name: b}}}`},

	{"DaemonSet", "spec.selector", refused, ``, selector},
	{"Deployment", "spec.selector", refused, ``, selector},
	{"ReplicaSet", "spec.selector", refused, ``, selector},
	{"StatefulSet", "spec.selector", refused, ``, selector},
	{"StatefulSet", "spec.serviceName", refused, ``, `spec: {serviceName: b}`},
	{"StatefulSet", "spec.podManagementPolicy", refused, ``, `spec: {podManagementPolicy: Parallel}`},
	{"StatefulSet", "spec.volumeClaimTemplates", refused, ``, `spec: {volumeClaimTemplates: [{metadata: {name: a}, spec: ` + claim + `}]}`},

	{"Job", "spec.template", refused, ``, `spec: {template: {metadata: {annotations: {a: a}}}}`},
	{"Job", "spec.selector", refused, `spec: {manualSelector: true, ` + workload + `}`, selector},
	{"Job", "spec.completionMode", refused, indexed, `spec: {completionMode: NonIndexed}`},
	{"Job", "spec.backoffLimitPerIndex", refused, indexed, `spec: {backoffLimitPerIndex: 1}`},
	{"Job", "spec.podFailurePolicy", refused, `spec: {podReplacementPolicy: Failed}`, `spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: A}]}]}}`},
	{"Job", "spec.successPolicy", refused, indexed, `spec: {successPolicy: {rules: [{succeededCount: 1}]}}`},
	{"Job", "spec.managedBy", refused, ``, `spec: {managedBy: example.com/a}`},
	{"Job", "spec.completions", refused, ``, `spec: {completions: 3, parallelism: 3}`},
	{"Job", "spec.completions", refused, indexed, `spec: {completions: 3}`},
	{"Job", "spec.completions", accepted, indexed, `spec: {completions: 3, parallelism: 3}`},

	{"CertificateSigningRequest", "spec", dropped, ``, `spec: {signerName: example.com/b}`},
	{"EndpointSlice", "addressType", refused, ``, `addressType: IPv6`},
	{"IngressClass", "spec.controller", refused, ``, `spec: {controller: example.com/b}`},
	{"ServiceCIDR", "spec.cidrs", refused, ``, `spec: {cidrs: [10.201.0.0/24]}`},
	{"ServiceCIDR", "spec.cidrs", accepted, ``, `spec: {cidrs: [10.200.0.0/24, "fd00::/112"]}`},
	{"RuntimeClass", "handler", refused, ``, `handler: b`},
	{"ClusterRoleBinding", "roleRef", refused, ``, `roleRef: {name: b}`},
	{"RoleBinding", "roleRef", refused, ``, `roleRef: {name: b}`},
	{"ResourceClaim", "spec", refused, ``, `spec: ` + otherDevice},
	{"ResourceClaimTemplate", "spec", refused, ``, `spec: {spec: ` + otherDevice + `}`},
	{"PriorityClass", "value", refused, ``, `value: 5`},
	{"PriorityClass", "preemptionPolicy", refused, ``, `preemptionPolicy: Never`},
	{"CSIDriver", "spec.attachRequired", refused, ``, `spec: {attachRequired: false}`},
	{"CSIDriver", "spec.volumeLifecycleModes", refused, ``, `spec: {volumeLifecycleModes: [Ephemeral]}`},
	{"StorageClass", "provisioner", refused, ``, `provisioner: example.com/b`},
	{"StorageClass", "parameters", refused, ``, `parameters: {a: a}`},
	{"StorageClass", "reclaimPolicy", refused, ``, `reclaimPolicy: Retain`},
	{"StorageClass", "volumeBindingMode", refused, ``, `volumeBindingMode: WaitForFirstConsumer`},
	{"VolumeAttributesClass", "driverName", refused, ``, `driverName: b`},
	{"VolumeAttributesClass", "parameters", refused, ``, `parameters: {a: b}`},
}
