package main

import (
	"cmp"
	"time"

	"hawser.local/hawser/internal/catalog"
)

// resource is a row of the table of typed resources.
type resource struct {
	kind          string // The API version and the kind.
	names         string // Without "kubernetes_". Braces multiply out.
	schema        int64
	firstIdentity bool // The identity's version is 0, not 1.
	timeouts      timeouts
	wait          *catalog.Wait
	shows         string // The fields, at any depth, of the `status` attribute.
	lifecycle     catalog.Lifecycle
}

// resources lists the typed resources. Names, versions, timeouts and waits are
// those of hashicorp/kubernetes, where it has the resource.
var resources = []resource{
	{kind: "v1 Pod", names: "pod{_v1,}", schema: 1, timeouts: timeouts{Create: 5 * minute, Delete: 5 * minute}, wait: phase},
	{kind: "v1 PodTemplate", names: "pod_template_v1"},
	{kind: "v1 ConfigMap", names: "config_map{_v1,}"},
	{kind: "v1 Endpoints", names: "endpoints{_v1,}"},
	{kind: "v1 LimitRange", names: "limit_range{_v1,}"},
	{kind: "v1 Namespace", names: "namespace{_v1,}", timeouts: timeouts{Delete: 5 * minute}, wait: defaultAccount},
	{kind: "v1 PersistentVolume", names: "persistent_volume{_v1,}", timeouts: timeouts{Create: 5 * minute}, wait: &catalog.Wait{}},
	{kind: "v1 PersistentVolumeClaim", names: "persistent_volume_claim{_v1,}", timeouts: timeouts{Create: 5 * minute}, wait: bound},
	{kind: "v1 ReplicationController", names: "replication_controller{_v1,}", schema: 1, timeouts: each(10 * minute), wait: everyWrite},
	{kind: "v1 ResourceQuota", names: "resource_quota{_v1,}", timeouts: timeouts{Create: minute, Update: minute}, wait: everyWrite},
	{kind: "v1 Secret", names: "secret{_v1,}", timeouts: timeouts{Create: minute}, wait: accountToken},
	{kind: "v1 Service", names: "service{_v1,}", schema: 1, timeouts: timeouts{Create: 10 * minute}, wait: loadBalancer(true), shows: "loadBalancer ingress hostname ip ipMode"},
	{kind: "v1 ServiceAccount", names: "service_account{_v1,}", timeouts: timeouts{Create: minute / 2}},
	{kind: "v1 ServiceAccount", names: "default_service_account{_v1,}", timeouts: timeouts{Create: minute / 2}, lifecycle: catalog.DefaultServiceAccount},
	{kind: "admissionregistration.k8s.io/v1 MutatingWebhookConfiguration", names: "mutating_webhook_configuration{_v1,}"},
	{kind: "admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy", names: "validating_admission_policy_v1", firstIdentity: true},
	{kind: "admissionregistration.k8s.io/v1 ValidatingAdmissionPolicyBinding", names: "validating_admission_policy_binding_v1"},
	{kind: "admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration", names: "validating_webhook_configuration{_v1,}"},
	{kind: "apiextensions.k8s.io/v1 CustomResourceDefinition", names: "custom_resource_definition_v1", timeouts: each(10 * minute), wait: everyWrite},
	{kind: "apiregistration.k8s.io/v1 APIService", names: "api_service{_v1,}"},
	{kind: "apps/v1 DaemonSet", names: "{daemon_set_v1,daemonset}", schema: 1, timeouts: each(10 * minute), wait: rollout},
	{kind: "apps/v1 Deployment", names: "deployment{_v1,}", schema: 1, timeouts: each(10 * minute), wait: rollout},
	{kind: "apps/v1 ReplicaSet", names: "replica_set_v1", timeouts: each(10 * minute), wait: rollout},
	{kind: "apps/v1 StatefulSet", names: "stateful_set{_v1,}", schema: 1, timeouts: each(10 * minute), wait: rollout},
	{kind: "authentication.k8s.io/v1 TokenRequest", names: "token_request_v1", lifecycle: catalog.TokenRequest},
	{kind: "autoscaling/v1 HorizontalPodAutoscaler", names: "horizontal_pod_autoscaler_v1"},
	{kind: "autoscaling/v2 HorizontalPodAutoscaler", names: "horizontal_pod_autoscaler{_v2,_v2beta2,}"},
	{kind: "batch/v1 CronJob", names: "cron_job_v1", timeouts: timeouts{Delete: minute}},
	{kind: "batch/v1 CronJob", names: "cron_job", schema: 1, timeouts: timeouts{Delete: minute}},
	{kind: "batch/v1 Job", names: "job{_v1,}", schema: 1, timeouts: each(minute), wait: completion},
	{kind: "certificates.k8s.io/v1 CertificateSigningRequest", names: "certificate_signing_request{_v1,}", timeouts: timeouts{Create: 5 * minute}, lifecycle: catalog.SigningRequest},
	{kind: "discovery.k8s.io/v1 EndpointSlice", names: "endpoint_slice_v1"},
	{kind: "flowcontrol.apiserver.k8s.io/v1 FlowSchema", names: "flow_schema_v1"},
	{kind: "flowcontrol.apiserver.k8s.io/v1 PriorityLevelConfiguration", names: "priority_level_configuration_v1"},
	{kind: "networking.k8s.io/v1 Ingress", names: "ingress_v1", wait: loadBalancer(false), shows: "loadBalancer ingress hostname ip"},
	{kind: "networking.k8s.io/v1 IngressClass", names: "ingress_class{_v1,}"},
	{kind: "networking.k8s.io/v1 NetworkPolicy", names: "network_policy{_v1,}"},
	{kind: "networking.k8s.io/v1 ServiceCIDR", names: "service_cidr_v1"},
	{kind: "node.k8s.io/v1 RuntimeClass", names: "runtime_class_v1"},
	{kind: "policy/v1 PodDisruptionBudget", names: "pod_disruption_budget{_v1,}"},
	{kind: "rbac.authorization.k8s.io/v1 ClusterRole", names: "cluster_role{_v1,}"},
	{kind: "rbac.authorization.k8s.io/v1 ClusterRoleBinding", names: "cluster_role_binding{_v1,}"},
	{kind: "rbac.authorization.k8s.io/v1 Role", names: "role{_v1,}"},
	{kind: "rbac.authorization.k8s.io/v1 RoleBinding", names: "role_binding{_v1,}"},
	{kind: "resource.k8s.io/v1 DeviceClass", names: "device_class_v1"},
	{kind: "resource.k8s.io/v1 ResourceClaim", names: "resource_claim_v1"},
	{kind: "resource.k8s.io/v1 ResourceClaimTemplate", names: "resource_claim_template_v1"},
	{kind: "scheduling.k8s.io/v1 PriorityClass", names: "priority_class{_v1,}"},
	{kind: "storage.k8s.io/v1 CSIDriver", names: "csi_driver{_v1,}"},
	{kind: "storage.k8s.io/v1 StorageClass", names: "storage_class{_v1,}"},
	{kind: "storage.k8s.io/v1 VolumeAttributesClass", names: "volume_attributes_class_v1"},
}

var (
	everyWrite     = &catalog.Wait{OnUpdate: true}
	rollout        = &catalog.Wait{Argument: "wait_for_rollout", Default: true, OnUpdate: true, Description: "Wait until the new pods are ready."}
	completion     = &catalog.Wait{Argument: "wait_for_completion", Default: true, OnUpdate: true, Description: "Wait until the job has completed."}
	phase          = &catalog.Wait{Argument: "target_state", Default: true, Phases: true, Description: "The phases to wait for. Defaults to Running."}
	bound          = &catalog.Wait{Argument: "wait_until_bound", Default: true, Description: "Wait until the claim is bound to a volume."}
	accountToken   = &catalog.Wait{Argument: "wait_for_service_account_token", Default: true, Description: "Wait until a service account token secret holds its token."}
	defaultAccount = &catalog.Wait{Argument: "wait_for_default_service_account", Description: "Wait until the namespace has its default service account."}
)

func loadBalancer(byDefault bool) *catalog.Wait {
	return &catalog.Wait{Argument: "wait_for_load_balancer", Default: byDefault, Description: "Wait until the load balancer has an address."}
}

const (
	minute         = time.Minute
	defaultTimeout = 20 * minute
)

type timeouts catalog.Timeouts

func each(limit time.Duration) timeouts {
	return timeouts{Create: limit, Update: limit, Delete: limit, Read: limit}
}

func (t timeouts) orDefault() catalog.Timeouts {
	return catalog.Timeouts{
		Create: cmp.Or(t.Create, defaultTimeout), Update: cmp.Or(t.Update, defaultTimeout),
		Delete: cmp.Or(t.Delete, defaultTimeout), Read: cmp.Or(t.Read, defaultTimeout),
	}
}
