package catalog

// Immutable is a field that the server will not update, so that a change to it
// takes a new object. A test proves each one against a real server.
type Immutable struct {
	// Path is API names joined by dots. It passes through lists silently.
	Path string
	// Except are the paths below Path that can change, written out in full.
	Except []string
	// When says which changes are refused. Refuses evaluates it.
	When When
}

// Immutables returns the immutable fields of a kind, which is named as
// object.Ref.GroupKind names it. The caller must not change them.
func Immutables(groupKind string) []Immutable {
	for _, entry := range immutables {
		if entry.groupKind == groupKind {
			return entry.fields
		}
	}
	return nil
}

// HoldsData reports whether deleting an object of the kind destroys more than
// the object, so that an update must never delete one in order to re-create it.
func HoldsData(groupKind string) bool {
	switch groupKind {
	case NamespaceKind, DefinitionKind, "PersistentVolumeClaim", "PersistentVolume":
		return true
	}
	return false
}

// OrphansOnReplace reports whether an object of the kind is replaced without
// its dependents, which its successor adopts.
func OrphansOnReplace(groupKind string) bool { return groupKind == "StatefulSet.apps" }

// immutables leaves out namespaces and definitions of custom resources: there
// the server's refusal is reported, and replacing is the user's decision.
var immutables = []struct {
	groupKind string
	fields    []Immutable
}{
	{"ConfigMap", []Immutable{{Path: "data", When: Sealed}, {Path: "binaryData", When: Sealed}, {Path: "immutable", When: Sealed}}},
	{"Secret", []Immutable{{Path: "type"}, {Path: "data", When: Sealed}, {Path: "immutable", When: Sealed}}},
	{"ResourceQuota", []Immutable{{Path: "spec.scopes"}}},
	{"Pod", []Immutable{
		// Resources change only through the resize subresource.
		{Path: "spec", Except: []string{
			"spec.containers.image", "spec.initContainers.image", "spec.activeDeadlineSeconds", "spec.tolerations", "spec.schedulingGates",
		}},
		{Path: "spec.activeDeadlineSeconds", When: Raised},
		{Path: "spec.tolerations", Except: []string{"spec.tolerations.tolerationSeconds"}, When: Withdrawn},
		{Path: "spec.schedulingGates", When: Added},
	}},
	{"Service", []Immutable{
		{Path: "spec.clusterIP", When: Reassigned},
		{Path: "spec.clusterIPs", When: Reassigned},
		{Path: "spec.ipFamilies", When: Reassigned},
		{Path: "spec.healthCheckNodePort", When: Reassigned},
		{Path: "spec.loadBalancerClass", When: StillLoadBalancer},
	}},
	{"PersistentVolumeClaim", []Immutable{
		{Path: "spec.accessModes"}, {Path: "spec.selector"}, {Path: "spec.volumeMode"},
		{Path: "spec.dataSource"}, {Path: "spec.dataSourceRef"}, {Path: "spec.resources.limits"},
		{Path: "spec.resources.requests.storage", When: Shrunk},
		{Path: "spec.storageClassName", When: OnceSet},
		{Path: "spec.volumeName", When: OnceSet},
	}},
	{"PersistentVolume", []Immutable{
		// What remains is the volume's mode and its source.
		{Path: "spec", Except: []string{
			"spec.accessModes", "spec.capacity", "spec.claimRef", "spec.mountOptions", "spec.nodeAffinity", "spec.persistentVolumeReclaimPolicy",
			"spec.storageClassName", "spec.volumeAttributesClassName", "spec.csi.controllerExpandSecretRef",
		}},
		{Path: "spec.nodeAffinity", When: OnceSet},
		{Path: "spec.csi.controllerExpandSecretRef", When: OnceSet},
	}},
	{"DaemonSet.apps", []Immutable{{Path: "spec.selector"}}},
	{"Deployment.apps", []Immutable{{Path: "spec.selector"}}},
	{"ReplicaSet.apps", []Immutable{{Path: "spec.selector"}}},
	{"StatefulSet.apps", []Immutable{
		{Path: "spec.selector"}, {Path: "spec.serviceName"}, {Path: "spec.podManagementPolicy"}, {Path: "spec.volumeClaimTemplates"},
	}},
	{"Job.batch", []Immutable{
		{Path: "spec.template"}, {Path: "spec.selector"}, {Path: "spec.completionMode"}, {Path: "spec.backoffLimitPerIndex"},
		{Path: "spec.podFailurePolicy"}, {Path: "spec.successPolicy"}, {Path: "spec.managedBy"},
		{Path: "spec.completions", When: NotElastic},
	}},
	// The server does not refuse this change, but drops it.
	{"CertificateSigningRequest.certificates.k8s.io", []Immutable{{Path: "spec"}}},
	{"EndpointSlice.discovery.k8s.io", []Immutable{{Path: "addressType"}}},
	{"IngressClass.networking.k8s.io", []Immutable{{Path: "spec.controller"}}},
	{"ServiceCIDR.networking.k8s.io", []Immutable{{Path: "spec.cidrs", When: Withdrawn}}},
	{"RuntimeClass.node.k8s.io", []Immutable{{Path: "handler"}}},
	{"ClusterRoleBinding.rbac.authorization.k8s.io", []Immutable{{Path: "roleRef"}}},
	{"RoleBinding.rbac.authorization.k8s.io", []Immutable{{Path: "roleRef"}}},
	{"ResourceClaim.resource.k8s.io", []Immutable{{Path: "spec"}}},
	{"ResourceClaimTemplate.resource.k8s.io", []Immutable{{Path: "spec"}}},
	{"PriorityClass.scheduling.k8s.io", []Immutable{{Path: "value"}, {Path: "preemptionPolicy"}}},
	{"CSIDriver.storage.k8s.io", []Immutable{{Path: "spec.attachRequired"}, {Path: "spec.volumeLifecycleModes"}}},
	{"StorageClass.storage.k8s.io", []Immutable{{Path: "provisioner"}, {Path: "parameters"}, {Path: "reclaimPolicy"}, {Path: "volumeBindingMode"}}},
	{"VolumeAttributesClass.storage.k8s.io", []Immutable{{Path: "driverName"}, {Path: "parameters"}}},
}
