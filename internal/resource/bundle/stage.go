package bundle

import (
	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

const (
	namespaceKind  = "Namespace"
	definitionKind = "CustomResourceDefinition.apiextensions.k8s.io"
)

// stage is a step of an apply. Its objects need only those of earlier stages.
type stage int

const (
	foundations stage = iota
	settings
	workloads
	// extensions put a workload in the path of requests, so the workload comes first.
	extensions
	// customResources come last and go first, while their webhooks and operators run.
	customResources
	stageCount
)

var stageKinds = map[stage][]string{
	foundations: {namespaceKind, definitionKind},
	settings: {
		"ServiceAccount", "ConfigMap", "Secret", "Service", "LimitRange", "ResourceQuota", "PersistentVolume", "PersistentVolumeClaim",
		"Role.rbac.authorization.k8s.io", "RoleBinding.rbac.authorization.k8s.io",
		"ClusterRole.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io",
		"StorageClass.storage.k8s.io", "VolumeAttributesClass.storage.k8s.io", "CSIDriver.storage.k8s.io",
		"PriorityClass.scheduling.k8s.io", "RuntimeClass.node.k8s.io", "DeviceClass.resource.k8s.io",
		"IngressClass.networking.k8s.io", "NetworkPolicy.networking.k8s.io",
	},
	extensions: {
		"APIService.apiregistration.k8s.io",
		"MutatingWebhookConfiguration.admissionregistration.k8s.io", "ValidatingWebhookConfiguration.admissionregistration.k8s.io",
		"MutatingAdmissionPolicyBinding.admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io",
	},
}

// inStages groups keys by stage, keeping their order. objectOf may return nil.
func inStages(keys []key, objectOf func(key) object.Object) [][]key {
	byKind := map[string]stage{}
	for s, kinds := range stageKinds {
		for _, kind := range kinds {
			byKind[kind] = s
		}
	}
	stages := make([][]key, stageCount)
	for _, k := range keys {
		s, found := byKind[k.groupKind()]
		if !found {
			if s = customResources; catalog.Builtin(k.ref().Group()) {
				s = workloads
			}
			byKind[k.groupKind()] = s
		}
		// The token controller deletes such a Secret if its account does not exist.
		if k.groupKind() == "Secret" && objectOf(k).Text("type") == "kubernetes.io/service-account-token" {
			s = workloads
		}
		stages[s] = append(stages[s], k)
	}
	return stages
}

// definedKind returns the kind that a CustomResourceDefinition defines, as Ref.GroupKind names it.
func definedKind(definition object.Object) string {
	return definition.Text("spec", "names", "kind") + "." + definition.Text("spec", "group")
}
