package cluster

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
)

// kubeconfigOf has a context, cluster and user of each name. The first is current.
func kubeconfigOf(names ...string) string {
	var clusters, users, contexts strings.Builder
	for _, name := range names {
		fmt.Fprintf(&clusters, "- {name: %s, cluster: {server: 'https://%[1]s.test'}}\n", name)
		fmt.Fprintf(&users, "- {name: %s, user: {token: token-of-%[1]s}}\n", name)
		fmt.Fprintf(&contexts, "- {name: %s, context: {cluster: %[1]s, user: %[1]s}}\n", name)
	}
	return fmt.Sprintf("apiVersion: v1\nkind: Config\ncurrent-context: %s\nclusters:\n%susers:\n%scontexts:\n%s", names[0], &clusters, &users, &contexts)
}

// furnish makes a working directory with kubeconfigs, a home and a pod's credentials.
func furnish(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	setenv(t, map[string]string{"HOME": dir, "USERPROFILE": dir})
	write(t, ".kube/config", kubeconfigOf("home", "spare"))
	write(t, "ab", kubeconfigOf("a", "b"))
	write(t, "c", kubeconfigOf("c"))
	write(t, "empty", "")
	write(t, "pod/token", "token-of-pod\n")
	write(t, "pod/ca.crt", serverPair().cert)
}

// describe sums up a connection without sending anything.
func describe(t *testing.T, fleet *Fleet, name string) string {
	t.Helper()
	fleet.podDir = "pod"
	client, err := fleet.Client(name)
	if _, ok := errors.AsType[*MissingError](err); ok {
		return "missing"
	} else if _, ok := errors.AsType[*PendingError](err); ok {
		return "pending: " + err.Error()
	} else if errors.Is(err, ErrUnknown) {
		return "unknown"
	} else if err != nil {
		return "error: " + err.Error()
	}
	return client.Endpoint().URL + " with " + client.Endpoint().Login
}

func of(name string) string {
	return fmt.Sprintf("https://%s.test with the token of kubeconfig user %[1]q", name)
}

const (
	ownToken = " with the token from the provider's arguments or KUBE_* variables"
	ofPod    = "https://pod.test:443 with the token file of the pod's service account"
)

type env = map[string]string

func inPod(more ...string) env {
	variables := env{"KUBERNETES_SERVICE_HOST": "pod.test", "KUBERNETES_SERVICE_PORT": "443"}
	for i := 0; i < len(more); i += 2 {
		variables[more[i]] = more[i+1]
	}
	return variables
}

func TestWhichCluster(t *testing.T) {
	list := func(paths ...string) string { return strings.Join(paths, string(filepath.ListSeparator)) }
	host, yes, no := new("https://h.test"), new(true), new(false)
	tests := map[string]struct {
		settings Settings
		env      env
		want     string
	}{
		"nothing":                          {Settings{}, nil, "missing"},
		"KUBECONFIG is no fallback":        {Settings{}, env{"KUBECONFIG": "c"}, "missing"},
		"a token names no cluster":         {Settings{Token: "t"}, nil, "missing"},
		"unknown":                          {Settings{Unknown: true}, inPod("KUBE_CONFIG_PATH", "c"), "unknown"},
		"an empty host":                    {Settings{Host: new(""), ConfigPath: "c"}, inPod("KUBE_HOST", *host), "missing"},
		"load_config_file":                 {Settings{LoadConfigFile: yes}, nil, of("home")},
		"KUBE_LOAD_CONFIG_FILE":            {Settings{}, env{"KUBE_LOAD_CONFIG_FILE": "true", "KUBECONFIG": "c"}, of("c")},
		"a variable that is no boolean":    {Settings{}, env{"KUBE_INSECURE": "maybe"}, `error: KUBE_INSECURE must be true or false, not "maybe"`},
		"a context loads the default":      {Settings{ConfigContext: "spare"}, nil, of("spare")},
		"KUBE_CTX loads the default":       {Settings{}, env{"KUBE_CTX": "spare"}, of("spare")},
		"a host keeps the default out":     {Settings{Host: host, LoadConfigFile: yes, ConfigContext: "home"}, nil, "https://h.test with no credentials"},
		"KUBE_HOST keeps the default out":  {Settings{LoadConfigFile: yes}, env{"KUBE_HOST": *host, "KUBE_TOKEN": "t"}, *host + ownToken},
		"load_config_file off":             {Settings{Host: host, LoadConfigFile: no}, env{"KUBE_CONFIG_PATH": "c"}, "https://h.test with no credentials"},
		"a path that is switched off":      {Settings{ConfigPath: "c", LoadConfigFile: no}, inPod(), "missing"},
		"a path beats the off variable":    {Settings{ConfigPath: "c"}, env{"KUBE_LOAD_CONFIG_FILE": "false"}, of("c")},
		"KUBECONFIG's first is absent":     {Settings{LoadConfigFile: yes}, env{"KUBECONFIG": list("absent", "c", "ab")}, of("c")},
		"a path beats KUBECONFIG":          {Settings{ConfigPath: "ab", LoadConfigFile: yes}, env{"KUBECONFIG": "c"}, of("a")},
		"a tilde":                          {Settings{ConfigPath: "~/c"}, nil, of("c")},
		"paths are merged":                 {Settings{ConfigPaths: []string{"c", "ab"}, ConfigContext: "b"}, nil, of("b")},
		"paths beat KUBE_CONFIG_PATH":      {Settings{ConfigPaths: []string{"ab"}}, env{"KUBE_CONFIG_PATH": "c"}, of("a")},
		"KUBE_CONFIG_PATHS":                {Settings{}, env{"KUBE_CONFIG_PATHS": list("ab", "c"), "KUBE_CTX": "c"}, of("c")},
		"KUBE_CONFIG_PATH comes first":     {Settings{}, env{"KUBE_CONFIG_PATH": "c", "KUBE_CONFIG_PATHS": "ab"}, of("c")},
		"contents beat KUBE_CONFIG_PATH":   {Settings{Kubeconfig: kubeconfigOf("x")}, env{"KUBE_CONFIG_PATH": "c"}, of("x")},
		"a context beats KUBE_CTX":         {Settings{ConfigPath: "ab", ConfigContext: "b"}, env{"KUBE_CTX": "a"}, of("b")},
		"another cluster":                  {Settings{ConfigPath: "ab", ConfigContextCluster: "b"}, nil, `https://b.test with the token of kubeconfig user "a"`},
		"another user":                     {Settings{ConfigPath: "ab", ConfigContextAuthInfo: "b"}, nil, `https://a.test with the token of kubeconfig user "b"`},
		"both, by variable":                {Settings{ConfigPath: "ab"}, env{"KUBE_CTX_CLUSTER": "b", "KUBE_CTX_AUTH_INFO": "b"}, of("b")},
		"a host beats variable and file":   {Settings{Host: host, ConfigPath: "c"}, env{"KUBE_HOST": "https://no.test"}, `https://h.test with the token of kubeconfig user "c"`},
		"an absent file":                   {Settings{ConfigPath: "absent"}, inPod(), "pending: the kubeconfig absent does not exist"},
		"an empty file":                    {Settings{ConfigPath: "empty"}, inPod(), "pending: the kubeconfig empty has no current context, and config_context is not set"},
		"a mistyped context":               {Settings{ConfigPath: "ab", ConfigContext: "x"}, nil, `pending: the kubeconfig ab has no context "x". Its contexts are "a", "b"`},
		"a mistyped cluster":               {Settings{ConfigPath: "c", ConfigContextCluster: "x"}, nil, `pending: the kubeconfig c has no server for the cluster "x". Its contexts are "c"`},
		"a mistyped user":                  {Settings{ConfigPath: "c", ConfigContextAuthInfo: "x"}, nil, `pending: the kubeconfig c has no user "x". Its contexts are "c"`},
		"contents cannot gain a context":   {Settings{Kubeconfig: kubeconfigOf("a"), ConfigContext: "x"}, nil, `error: the kubeconfig argument has no context "x". Its contexts are "a"`},
		"a folder":                         {Settings{ConfigPath: "pod"}, nil, "error: the kubeconfig pod cannot be read (is a directory)"},
		"in a pod":                         {Settings{}, inPod(), ofPod},
		"variables beat the pod":           {Settings{}, inPod("KUBE_CONFIG_PATH", "c"), of("c")},
		"a token excludes the pod's":       {Settings{Token: "t"}, inPod(), "https://pod.test:443" + ownToken},
		"the pod's token stays at home":    {Settings{Host: host}, inPod(), "https://h.test with no credentials"},
		"a cloud login never means a pod":  {Settings{GKE: &GKE{}}, inPod(), "missing"},
		"no scheme, with a login":          {Settings{Host: new("h.test:6443/"), Token: "t"}, nil, "https://h.test:6443" + ownToken},
		"no scheme, insecure":              {Settings{Host: new("h.test"), Insecure: yes}, nil, "https://h.test with no credentials"},
		"no scheme and nothing to protect": {Settings{Host: new("h.test:8001")}, nil, "http://h.test:8001 with no credentials, since the URL is not https"},
		"half a certificate":               {Settings{Host: host, ClientKey: clientPair().key}, nil, "error: client_key needs client_certificate too"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			furnish(t)
			setenv(t, test.env)
			equal(t, "connection", describe(t, NewFleet(test.settings, nil, false), ""), test.want)
		})
	}
}

func TestNamedClusters(t *testing.T) {
	furnish(t)
	setenv(t, inPod("KUBE_TOKEN", "ambient"))
	entries := map[string]Settings{"a": {Host: new("https://entry.test")}, "later": {Unknown: true}, "blank": {}}
	withFile := NewFleet(Settings{ConfigPath: "ab", Host: new("https://own.test")}, entries, false)
	const listed = `the provider's clusters are "a", "blank", "later"`
	tests := map[string]struct {
		fleet      *Fleet
		name, want string
	}{
		"the block's own":                       {withFile, "", "https://own.test" + ownToken},
		"an entry, deaf to variables":           {withFile, "a", "https://entry.test with no credentials"},
		"a context, without the block's login":  {withFile, "b", of("b")},
		"an unknown entry":                      {withFile, "later", "unknown"},
		"an empty entry does not mean the pod":  {withFile, "blank", "missing"},
		"a name that the file may yet gain":     {withFile, "x", `pending: cluster "x": ` + listed + `, and the kubeconfig ab has no context "x". Its contexts are "a", "b"`},
		"a name never opens the default file":   {NewFleet(Settings{}, entries, false), "home", `error: there is no cluster "home": ` + listed + ", and it has no kubeconfig in which to look for a context"},
		"a context of the default file":         {NewFleet(Settings{LoadConfigFile: new(true)}, nil, false), "spare", of("spare")},
		"an entry beside an unknown block":      {NewFleet(Settings{Unknown: true}, entries, false), "a", "https://entry.test with no credentials"},
		"a context of an unknown block":         {NewFleet(Settings{Unknown: true}, entries, false), "b", "unknown"},
		"unknown entries might hide a context":  {NewFleet(Settings{ConfigPath: "ab"}, nil, true), "b", "unknown"},
		"unknown entries leave the block alone": {NewFleet(Settings{ConfigPath: "ab"}, nil, true), "", "https://a.test" + ownToken},
	}
	for name, test := range tests {
		equal(t, name, describe(t, test.fleet, test.name), test.want)
	}
}

func TestMissingShowsTheWayOn(t *testing.T) {
	_, err := NewFleet(Settings{}, nil, false).Client("")
	wantError(t, err, `config_path = "~/.kube/config"`, "aliases")
	_, err = NewFleet(Settings{}, map[string]Settings{"eu": {}, "us": {}}, false).Client("")
	wantError(t, err, `cluster argument to one of "eu", "us"`)
}

func TestKubeconfigIsReadAgainWhenItChanges(t *testing.T) {
	furnish(t)
	fleet := NewFleet(Settings{ConfigPath: "new"}, nil, false)
	const absent = "pending: the kubeconfig new does not exist"
	equal(t, "at first", describe(t, fleet, ""), absent)

	write(t, "new", kubeconfigOf("old"))
	equal(t, "once written", describe(t, fleet, ""), of("old"))
	first, _ := fleet.Client("")
	second, _ := fleet.Client("")
	equal(t, "the same client", first == second, true)

	write(t, "new", kubeconfigOf("other"))
	equal(t, "once rewritten", describe(t, fleet, ""), of("other"))
	must(t, os.Remove("new"))
	equal(t, "once removed", describe(t, fleet, ""), absent)
}

func TestKubeconfigAsPeopleSaveIt(t *testing.T) {
	furnish(t)
	windows := "\ufeff" + strings.ReplaceAll(kubeconfigOf("a"), "\n", "\r\n")
	var wide []byte
	for _, unit := range utf16.Encode([]rune(windows)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{"bom": windows, "utf16": string(wide)} {
		equal(t, name, describe(t, NewFleet(Settings{ConfigPath: write(t, name, text)}, nil, false), ""), of("a"))
	}
}

func TestBrokenKubeconfigIsNotQuoted(t *testing.T) {
	furnish(t)
	got := describe(t, NewFleet(Settings{ConfigPath: write(t, "twice", kubeconfigOf("a", "a"))}, nil, false), "")
	equal(t, "error", got, `error: the kubeconfig twice cannot be read (duplicate name "a")`)
}
