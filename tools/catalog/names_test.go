package main

import (
	"strings"
	"testing"
)

func expectSpellings(t *testing.T, spell func(string) string, cases map[string]string) {
	t.Helper()
	for in, want := range cases {
		if got := spell(in); got != want {
			t.Errorf("%q: got %q, want %q", in, got, want)
		}
	}
}

func TestSnake(t *testing.T) {
	expectSpellings(t, snake, map[string]string{
		"name": "name", "imagePullPolicy": "image_pull_policy", "seLinuxOptions": "se_linux_options",
		"hostIPC": "host_ipc", "pdID": "pd_id", "setHostnameAsFQDN": "set_hostname_as_fqdn",
		"clusterIPs": "cluster_ips", "nonResourceURLs": "non_resource_urls",
		"targetCPUUtilizationPercentage": "target_cpu_utilization_percentage", "insecureSkipTLSVerify": "insecure_skip_tls_verify",
		"CSIDriver": "csi_driver", "x509Name": "x509_name", "": "",
	})
}

func TestSingular(t *testing.T) {
	expectSpellings(t, singular, map[string]string{
		"containers": "container", "policies": "policy", "addresses": "address", "volume_devices": "volume_device",
		"container_statuses": "container_status", "allocated_resources_status": "allocated_resources_status",
		"ingress": "ingress", "env": "env", "env_from": "env_from", "to": "to",
	})
}

func TestPlural(t *testing.T) {
	expectSpellings(t, plural, map[string]string{
		"Pod": "pods", "Ingress": "ingresses", "NetworkPolicy": "networkpolicies", "Endpoints": "endpoints", "ComponentStatus": "componentstatuses",
	})
}

func TestDescribe(t *testing.T) {
	expectSpellings(t, describe, map[string]string{
		"":                                               "",
		"+optional\n":                                    "",
		"The name\nof it\n+optional\n":                   "The name of it.",
		"The port. Defaults to 80. Not 0.\n":             "The port. Defaults to 80.",
		"The port. More info: https://k8s.io\n":          "The port.",
		"The mode. One of:\n- Fast\n- Slow\n":            "The mode.",
		"The mode.\n\nIt is old.\n":                      "The mode.",
		strings.Repeat("long ", 12) + "e.g. this. Next.": strings.Repeat("long ", 12) + "e.g. this.",
		strings.Repeat("long ", 40):                      strings.Repeat("long ", 39) + "long.",
	})
}

func TestExpand(t *testing.T) {
	expectSpellings(t, func(pattern string) string { return strings.Join(expand(pattern), " ") }, map[string]string{
		"a.b": "a.b", "pod{_v1,}": "pod_v1 pod", "{A,B}.{x,y}": "A.x A.y B.x B.y",
	})
}
