// Package toolbox finds the programs that the tests, the demo and the benchmark
// run. A program comes from PATH if it is there and new enough, and is otherwise
// installed at a pinned version into a cache that processes can safely share.
//
// HAWSER_TERRAFORM_VERSION, HAWSER_OPENTOFU_VERSION and HAWSER_KUBERNETES_VERSION
// each select an exact release. HAWSER_CACHE moves the cache.
package toolbox

import (
	"path"
	"runtime"
)

// Tool is a program and the ways to get it.
type Tool struct {
	Name    string
	Version string // The release to install.

	minimum  string // The oldest release to take from PATH. Empty means never from PATH.
	probe    string // The argument that prints the release.
	selector string // The environment variable that selects an exact release.

	conda     string // The conda-forge package,
	goPackage string // or else the package for go install.
	file      string // Where the package puts the program, if not at bin/Name.
}

const (
	kubernetesVersion  = "1.34.3"
	kubernetesSelector = "HAWSER_KUBERNETES_VERSION"
)

// The command-line tools.
var (
	Terraform = Tool{
		Name: "terraform", Version: "1.15.5", minimum: "1.14.0", probe: "version",
		selector: "HAWSER_TERRAFORM_VERSION", conda: "terraform",
	}
	OpenTofu = Tool{
		Name: "tofu", Version: "1.11.5", minimum: "1.11.0", probe: "version",
		selector: "HAWSER_OPENTOFU_VERSION", conda: "opentofu",
	}
	// Kubectl is never taken from PATH, where it is often a cloud's wrapper.
	Kubectl = Tool{Name: "kubectl", Version: kubernetesVersion, selector: kubernetesSelector, conda: "kubernetes-client"}
	// Linter is never taken from PATH, since each release has its own findings.
	Linter = Tool{Name: "golangci-lint", Version: "2.12.2", conda: "golangci-lint"}
)

// The parts of a control plane.
var (
	Etcd              = Tool{Name: "etcd", Version: "3.4.16", minimum: "3.4.16", probe: "--version", conda: "etcd"}
	APIServer         = kubernetesServer("kube-apiserver")
	ControllerManager = kubernetesServer("kube-controller-manager")
	Scheduler         = kubernetesServer("kube-scheduler")
	Kwok              = Tool{Name: "kwok", Version: "0.8.0", minimum: "0.8.0", probe: "--version", goPackage: "sigs.k8s.io/kwok/cmd/kwok"}
)

// Other providers.
var (
	KubernetesProvider = provider("kubernetes", "3.1.0")
	// FormerKubernetesProvider is the last release of 2.x.
	FormerKubernetesProvider = provider("kubernetes", "2.38.0")
	KubectlProvider          = provider("kubectl", "2.1.3")
	LocalProvider            = provider("local", "2.9.0")
)

// All lists every tool.
var All = []Tool{
	Terraform, OpenTofu, Kubectl, Linter,
	Etcd, APIServer, ControllerManager, Scheduler, Kwok,
	KubernetesProvider, FormerKubernetesProvider, KubectlProvider, LocalProvider,
}

func kubernetesServer(name string) Tool {
	return Tool{
		Name: name, Version: kubernetesVersion, minimum: "1.34.0", probe: "--version",
		selector: kubernetesSelector, conda: "kubernetes-server",
	}
}

// conda-forge files every provider under hashicorp, whoever publishes it.
func provider(name, version string) Tool {
	program := "terraform-provider-" + name
	return Tool{
		Name: program, Version: version, conda: program,
		file: path.Join("plugins/registry.terraform.io/hashicorp", name, version, runtime.GOOS+"_"+runtime.GOARCH, program+"_v"+version),
	}
}
