package data

import (
	"cmp"
	"slices"
	"strings"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// exception is where a data source departs from its kind's resource. All but
// untyped are there to answer as hashicorp/kubernetes does.
type exception struct {
	// alias is a second name, without the version.
	alias string
	// own fields are added, or take the place of the kind's.
	own []catalog.Field
	// ignored results may be written as arguments.
	ignored []string
	// base64Keys is the argument whose keys ask for a Secret's values in base64.
	base64Keys string
	// untyped is a pod template, whose type comes with its value. In the schema,
	// every run of Terraform would pay to decode it.
	untyped   string
	mustExist bool
	missingID string
	// adapt changes the object before it is shown.
	adapt func(live object.Object)
}

var exceptions = map[string]exception{
	"ConfigMap":                    {alias: "kubernetes_config_map", ignored: []string{"immutable"}},
	"EndpointSlice":                {adapt: func(o object.Object) { dropEmpty(o.Items("endpoints"), "conditions") }},
	"Endpoints":                    {ignored: []string{"subset"}},
	"MutatingWebhookConfiguration": {adapt: func(o object.Object) { dropEmpty(o.Items("webhooks"), "namespaceSelector", "objectSelector") }},
	"Namespace": {alias: "kubernetes_namespace", own: []catalog.Field{
		nested("spec", "spec", catalog.Field{Name: "finalizers", API: "finalizers", Shape: catalog.List}),
	}},
	"PersistentVolume":      {ignored: []string{"spec"}, mustExist: true},
	"PersistentVolumeClaim": {alias: "kubernetes_persistent_volume_claim", ignored: []string{"spec"}},
	"Pod":                   {alias: "kubernetes_pod", adapt: adaptPod, own: []catalog.Field{{Name: "status", API: "phase", Description: "The pod's phase."}}},
	"Secret":                {alias: "kubernetes_secret", adapt: hideCopies, base64Keys: "binary_data", own: secretFields},
	"Service":               {alias: "kubernetes_service", adapt: func(o object.Object) { imply(o.Map("spec"), "allocateLoadBalancerNodePorts", true) }},
	"ServiceAccount": {alias: "kubernetes_service_account", missingID: "/", own: []catalog.Field{
		repeated("secret", "secrets", plain("name", "name")),
		repeated("image_pull_secret", "imagePullSecrets", plain("name", "name")),
		{Name: "default_secret_name", Description: "Always empty: since Kubernetes 1.24 an account gets no Secret of its own."},
	}},
	"StorageClass": {alias: "kubernetes_storage_class", ignored: []string{
		"allow_volume_expansion", "allowed_topologies", "mount_options", "parameters", "reclaim_policy", "volume_binding_mode",
	}},

	"CronJob":               {untyped: "spec"},
	"DaemonSet":             {untyped: "spec"},
	"Deployment":            {untyped: "spec"},
	"Job":                   {untyped: "spec"},
	"PodTemplate":           {untyped: "template"},
	"ReplicaSet":            {untyped: "spec"},
	"ReplicationController": {untyped: "spec"},
	"StatefulSet":           {untyped: "spec"},
}

func imply(fields object.Object, name string, v any) {
	if fields != nil && fields[name] == nil {
		fields[name] = v
	}
}

func dropEmpty(parents []object.Object, names ...string) {
	for _, parent := range parents {
		for _, name := range names {
			if len(parent.Map(name)) == 0 {
				delete(parent, name)
			}
		}
	}
}

// adaptPod hides what the server gives every pod: its token and an empty security context.
func adaptPod(pod object.Object) {
	pod["phase"] = pod.Text("status", "phase")
	spec := pod.Map("spec")
	dropEmpty([]object.Object{spec.Map("affinity"), spec}, "securityContext", "dnsConfig", "nodeAffinity", "podAffinity", "podAntiAffinity", "affinity")
	hideToken(spec, "volumes")
	for _, container := range append(spec.Items("containers"), spec.Items("initContainers")...) {
		hideToken(container, "volumeMounts")
		for _, mount := range container.Items("volumeMounts") {
			imply(mount, "mountPropagation", "None")
		}
	}
}

func hideToken(fields object.Object, list string) {
	if items, ok := fields[list].([]any); ok {
		fields[list] = slices.DeleteFunc(items, func(item any) bool { return strings.HasPrefix(object.NameOf(item), "kube-api-access") })
	}
}

// betaIngress shows an Ingress in the form of extensions/v1beta1, which no cluster serves now.
var betaIngress = exception{adapt: flattenBackends, own: []catalog.Field{nested("spec", "spec",
	betaBackend("defaultBackend"),
	plain("ingress_class_name", "ingressClassName"),
	repeated("rule", "rules", plain("host", "host"), nested("http", "http", repeated("path", "paths", plain("path", "path"), betaBackend("backend")))),
	repeated("tls", "tls", catalog.Field{Name: "hosts", API: "hosts", Shape: catalog.List}, plain("secret_name", "secretName")),
)}}

func betaBackend(api string) catalog.Field {
	return nested("backend", api, plain("service_name", "serviceName"), plain("service_port", "servicePort"))
}

func flattenBackends(ingress object.Object) {
	backends := []object.Object{ingress.Map("spec", "defaultBackend")}
	for _, rule := range ingress.Items("spec", "rules") {
		for _, path := range rule.Items("http", "paths") {
			backends = append(backends, path.Map("backend"))
		}
	}
	for _, backend := range backends {
		imply(backend, "serviceName", backend.Get("service", "name"))
		imply(backend, "servicePort", cmp.Or(backend.Get("service", "port", "number"), backend.Get("service", "port", "name")))
	}
}
