package catalog

import (
	"slices"

	"hawser.local/hawser/internal/object"
)

// Stage is a step in applying a set of objects. Its objects need only those of earlier stages.
type Stage int

// The stages, in order.
const (
	Foundations Stage = iota
	Settings
	Workloads
	// Extensions put a workload in the path of requests, so the workload comes first.
	Extensions
	// CustomResources come last and go first, while their webhooks and operators run.
	CustomResources
	StageCount
)

// stageKinds leaves out the workloads, which are all other built-in kinds.
var stageKinds = [StageCount][]string{
	Foundations: {NamespaceKind, DefinitionKind},
	Settings: {
		"ServiceAccount", "ConfigMap", "Secret", "Service", "LimitRange", "ResourceQuota", "PersistentVolume", "PersistentVolumeClaim",
		"Role.rbac.authorization.k8s.io", "RoleBinding.rbac.authorization.k8s.io",
		"ClusterRole.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io",
		"StorageClass.storage.k8s.io", "VolumeAttributesClass.storage.k8s.io", "CSIDriver.storage.k8s.io",
		"PriorityClass.scheduling.k8s.io", "RuntimeClass.node.k8s.io", "DeviceClass.resource.k8s.io",
		"IngressClass.networking.k8s.io", "NetworkPolicy.networking.k8s.io",
	},
	Extensions: {
		"APIService.apiregistration.k8s.io",
		"MutatingWebhookConfiguration.admissionregistration.k8s.io", "ValidatingWebhookConfiguration.admissionregistration.k8s.io",
		"MutatingAdmissionPolicyBinding.admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io",
	},
}

// StageOf returns the stage of the object that ref names. Its content may be nil.
func StageOf(ref object.Ref, content object.Object) Stage {
	groupKind := ref.GroupKind()
	// The token controller deletes such a Secret if its account does not exist.
	if groupKind == "Secret" && content.Text("type") == AccountToken {
		return Workloads
	}
	for stage, members := range stageKinds {
		if slices.Contains(members, groupKind) {
			return Stage(stage)
		}
	}
	if Builtin(ref.Group()) {
		return Workloads
	}
	return CustomResources
}
