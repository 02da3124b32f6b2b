package catalog_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
)

const (
	podSpec  = `{containers: [{name: a, image: a}]}`
	template = `{metadata: {labels: {a: a, b: b}}, spec: ` + podSpec + `}`
	workload = `selector: {matchLabels: {a: a}}, template: ` + template
	jobSpec  = `{template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}`
	claim    = `{accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}`
	devices  = `{devices: {requests: [{name: a, exactly: {deviceClassName: a}}]}}`
	binding  = `{roleRef: {kind: ClusterRole, name: a}, subjects: [{kind: Group, name: a}]}`
	webhooks = `webhooks: [{name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: none, name: none}},
  rules: [{apiGroups: [example.com], apiVersions: [v1], resources: [none], operations: [CREATE]}]}]`
	matchNothing = `{resourceRules: [{apiGroups: [example.com], apiVersions: [v1], resources: [none], operations: [CREATE]}]}`
)

// samples are a small valid object of each kind, less its apiVersion and name.
var samples = map[string]string{
	"ConfigMap":             `{data: {a: a}}`,
	"Endpoints":             `subsets: [{addresses: [{ip: 10.0.0.1}], ports: [{port: 80}]}]`,
	"LimitRange":            `spec: {limits: [{type: PersistentVolumeClaim, min: {storage: "1"}}]}`,
	"Namespace":             `{}`,
	"PersistentVolume":      `spec: {accessModes: [ReadWriteOnce], capacity: {storage: 2Gi}, csi: {driver: a, volumeHandle: a}}`,
	"PersistentVolumeClaim": `spec: ` + claim,
	"Pod":                   `spec: ` + podSpec,
	"PodTemplate":           `template: ` + template,
	"ReplicationController": `spec: {selector: {a: a}, template: ` + template + `}`,
	"ResourceQuota":         `{}`,
	"Secret":                `{data: {a: YQ==}}`,
	"Service":               `spec: {ports: [{port: 80}]}`,
	"ServiceAccount":        `{}`,

	"DaemonSet":   `spec: {` + workload + `}`,
	"Deployment":  `spec: {` + workload + `}`,
	"ReplicaSet":  `spec: {` + workload + `}`,
	"StatefulSet": `spec: {` + workload + `}`,
	"Job":         `spec: ` + jobSpec,
	"CronJob":     `spec: {schedule: "@daily", jobTemplate: {spec: ` + jobSpec + `}}`,

	"HorizontalPodAutoscaler": `spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}`,
	"PodDisruptionBudget":     `spec: {minAvailable: 1}`,
	"PriorityClass":           `{}`,
	"RuntimeClass":            `handler: a`,

	"EndpointSlice": `{addressType: IPv4, ports: [{port: 80}]}`,
	"Ingress":       `spec: {defaultBackend: {service: {name: a, port: {number: 80}}}}`,
	"IngressClass":  `spec: {controller: example.com/a, parameters: {kind: A, name: a}}`,
	"NetworkPolicy": `spec: {policyTypes: [Ingress], ingress: [{ports: [{port: 80}]}]}`,
	"ServiceCIDR":   `spec: {cidrs: [10.200.0.0/24]}`,

	"Role":               `rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]`,
	"ClusterRole":        `rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]`,
	"RoleBinding":        binding,
	"ClusterRoleBinding": binding,

	"CSIDriver":             `{}`,
	"StorageClass":          `provisioner: example.com/a`,
	"VolumeAttributesClass": `{driverName: a, parameters: {a: a}}`,

	"DeviceClass":           `spec: {selectors: [{cel: {expression: "true"}}]}`,
	"ResourceClaim":         `spec: ` + devices,
	"ResourceClaimTemplate": `spec: {spec: ` + devices + `}`,

	"MutatingWebhookConfiguration":     webhooks,
	"ValidatingWebhookConfiguration":   webhooks,
	"ValidatingAdmissionPolicy":        `spec: {validations: [{expression: "true"}], matchConstraints: ` + matchNothing + `}`,
	"ValidatingAdmissionPolicyBinding": `spec: {policyName: none, validationActions: [Audit], matchResources: ` + matchNothing + `}`,

	"FlowSchema":                 `spec: {priorityLevelConfiguration: {name: none}}`,
	"PriorityLevelConfiguration": `spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}`,

	"APIService": `{metadata: {name: v1.none.example.com}, spec: {group: none.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1,
  service: {namespace: none, name: none}}}`,
	"CustomResourceDefinition": `{metadata: {name: things.example.com}, spec: {group: example.com, scope: Cluster, names: {plural: things, kind: Thing},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`,
	"CertificateSigningRequest": `spec: {signerName: example.com/a, usages: [client auth], request: ` + signingRequest() + `}`,
}

func signingRequest() string {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	request, err := x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{}, key)
	if err != nil {
		panic(err)
	}
	return base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: request}))
}
