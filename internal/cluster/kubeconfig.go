package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/homedir"
)

// kubeconfigFiles returns the files that the user asked for. The default ones
// are never a fallback.
func (s Settings) kubeconfigFiles() []string {
	var paths []string
	switch {
	case s.Kubeconfig != "" || isFalse(s.LoadConfigFile):
	case s.ConfigPath != "":
		paths = []string{s.ConfigPath}
	case len(s.ConfigPaths) > 0:
		paths = s.ConfigPaths
	case s.Host == nil && (isTrue(s.LoadConfigFile) || s.namesContext()):
		paths = filepath.SplitList(cmp.Or(os.Getenv(clientcmd.RecommendedConfigPathEnvVar), "~/.kube/config"))
	}
	var files []string
	for _, path := range paths {
		if path != "" {
			files = append(files, expandHome(path))
		}
	}
	return files
}

func expandHome(path string) string {
	if len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]) {
		return filepath.Join(homedir.HomeDir(), path[2:])
	}
	return path
}

// kubeconfig is a loaded kubeconfig, and where it came from.
type kubeconfig struct {
	*api.Config
	files *clientcmd.ClientConfigLoadingRules // Nil for the kubeconfig argument.
}

// loadKubeconfig returns nil if the settings ask for no kubeconfig.
func (s Settings) loadKubeconfig() (*kubeconfig, error) {
	if s.Kubeconfig != "" {
		config, err := parseKubeconfig(s.Kubeconfig)
		return &kubeconfig{Config: config}, err
	}
	files := s.kubeconfigFiles()
	if len(files) == 0 {
		return nil, nil
	}
	loaded := &kubeconfig{files: &clientcmd.ClientConfigLoadingRules{Precedence: files}}
	if !slices.ContainsFunc(files, exists) {
		return nil, &PendingError{Problem: loaded.String() + " does not exist"}
	}
	var err error
	if loaded.Config, err = loaded.files.Load(); err != nil {
		return nil, fmt.Errorf("%s cannot be read%s", loaded, safeDetail(err))
	}
	return loaded, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func parseKubeconfig(text string) (*api.Config, error) {
	config, err := clientcmd.Load([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("cannot be read%s. %s", safeDetail(err), contentsAdvice(text, "clusters"))
	}
	return config, nil
}

// safeDetail keeps the parts of a parser's error that cannot hold a credential.
// The rest may quote the whole file.
func safeDetail(err error) string {
	safe := regexp.MustCompile(`yaml: line \d+|duplicate name "[^"]*"|illegal base64 data|permission denied|is a directory`)
	if detail := safe.FindString(err.Error()); detail != "" {
		return " (" + detail + ")"
	}
	return " (not in the form of a kubeconfig)"
}

func (k *kubeconfig) String() string {
	if k.files == nil {
		return "the kubeconfig argument"
	}
	return "the kubeconfig " + strings.Join(k.files.Precedence, ", ")
}

// choose returns the context that the settings select.
func (k *kubeconfig) choose(s Settings) (target, error) {
	name := cmp.Or(s.ConfigContext, k.CurrentContext)
	var context api.Context
	if found := k.Contexts[name]; found != nil {
		context = *found
	} else if s.ConfigContext != "" || s.Host == nil && s.ConfigContextCluster == "" {
		if name == "" {
			return target{}, k.lacks("has no current context, and config_context is not set")
		}
		return target{}, k.lacks("has no context %q", name)
	}

	chosen := target{context: name, userName: cmp.Or(s.ConfigContextAuthInfo, context.AuthInfo), source: k}
	clusterName := cmp.Or(s.ConfigContextCluster, context.Cluster)
	if cluster := k.Clusters[clusterName]; cluster != nil && cluster.Server != "" {
		chosen.cluster = *cluster
	} else if s.Host == nil || s.ConfigContextCluster != "" {
		return target{}, k.lacks("has no server for the cluster %q", clusterName)
	}
	if user := k.AuthInfos[chosen.userName]; user != nil {
		chosen.user = *user
	} else if chosen.userName != "" && !s.hasLogin() {
		return target{}, k.lacks("has no user %q", chosen.userName)
	}
	return chosen, nil
}

// lacks reports something absent. A file may gain it during the apply; the
// kubeconfig argument cannot.
func (k *kubeconfig) lacks(format string, values ...any) error {
	absent := &PendingError{
		Problem:  k.String() + " " + fmt.Sprintf(format, values...),
		Contexts: slices.Sorted(maps.Keys(k.Contexts)),
	}
	if k.files == nil {
		return errors.New(absent.Error())
	}
	return absent
}
