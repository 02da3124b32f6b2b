package e2e

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster"
	"hawser.local/hawser/internal/testcluster/tfcli"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

// An API service with no backend holds up the deletion of every namespace. So the
// tests that declare every kind keep away from the shared cluster, and only the
// one that deletes namespaces has it.
const unbackedAPIService = "kubernetes_api_service_v1.full"

var everyKindCluster = lazyCluster("every-kind", testcluster.Full)

func everyKindWorkspace(t *testing.T, cli toolbox.Tool, provider tfcli.Provider) *workspace {
	t.Helper()
	w := &workspace{
		Workspace: try(tfcli.New(t.Context(), cli, t.TempDir(), provider)).or(t),
		t:         t,
		cli:       cli,
		cluster:   enter(t, try(everyKindCluster()).or(t), uniqueName()),
	}
	w.SetVar("namespace", w.cluster.namespace)
	w.provider(fmt.Sprintf("config_path = %q", w.cluster.Kubeconfig))
	return w
}

// removedAPIs are the unversioned types that hashicorp/kubernetes cannot apply to a current cluster.
var removedAPIs = []string{"kubernetes_cron_job", "kubernetes_csi_driver", "kubernetes_pod_disruption_budget", "kubernetes_horizontal_pod_autoscaler_v2beta2"}

// everyKind returns the fixtures, with each sparse one also under its type's other names.
func everyKind(t *testing.T, c cluster) fixture {
	t.Helper()
	f := loadFixtures(t, "sparse", "full", "odd")
	for address, body := range loadFixtures(t, "sparse") {
		for _, other := range catalog.Types {
			if own := typeOf(address); other.Kind == own.Kind && other.Name != own.Name && other.Lifecycle == catalog.Stored && !slices.Contains(removedAPIs, other.Name) {
				f[other.Name+".alias"] = body
			}
		}
	}
	if !c.has("1.30") {
		f.dropType("kubernetes_validating_admission_policy_v1")
	}
	return f
}

func (f fixture) dropType(name string) {
	maps.DeleteFunc(f, func(address string, _ object.Object) bool { return strings.HasPrefix(address, name+".") })
}

// withLabel is what goes with a new label. An object with none had a copy of its
// template's, whose removal the plan shows. And some kinds count any write as a generation.
var withLabel = regexp.MustCompile(`(job|replication_controller)\S+ .metadata.labels.app: .* => -$|(endpoint_slice|webhook)\S+ .metadata.generation: `)

// many lets waits overlap.
const many = "-parallelism=50"

func TestTakeOverEveryKind(t *testing.T) {
	t.Parallel()
	t.Run("terraform from 3.x", func(t *testing.T) {
		t.Parallel()
		w := everyKindWorkspace(t, toolbox.Terraform, incumbent(t))
		f := everyKind(t, w.cluster)
		w.declare(f)
		w.apply(many)
		takeOverEveryKind(t, w, f)
		removeEveryArgument(t, w, f)
		refs := w.refs()
		w.run("destroy", "-auto-approve", many)
		w.cluster.expectGone(slices.Collect(maps.Values(refs))...)
	})
	// A refresh changes how the state spells unset values, and adds what controllers wrote.
	t.Run("tofu from refreshed 2.x", func(t *testing.T) {
		t.Parallel()
		w := everyKindWorkspace(t, toolbox.OpenTofu, try(tfcli.FormerIncumbent(t.Context())).or(t))
		f := everyKind(t, w.cluster)
		f.dropType("kubernetes_validating_admission_policy_v1")
		delete(f, unbackedAPIService)
		w.declare(f)
		w.apply(many)
		w.apply(many, "-refresh-only")
		takeOverEveryKind(t, w, f)
	})
}

func takeOverEveryKind(t *testing.T, w *workspace, f fixture) {
	t.Helper()
	refs := w.refs()
	for _, address := range []string{"kubernetes_deployment_v1.sparse", "kubernetes_stateful_set_v1.sparse"} {
		w.cluster.as("kube-controller-manager").patch(refs[address], `spec: {replicas: 2}`)
	}
	before := w.snapshot()

	w.switchTo(hawser(t))
	plan := w.plan(many)
	want := map[string]string{
		// These spell out, with its default values, a block that the server would fill in.
		"kubernetes_deployment_v1.defaults": "update", "kubernetes_job_v1.generated": "update",
		// The state has other blocks than the configuration, so no provider's plan is empty.
		"kubernetes_deployment_v1.fanned": "update",
	}
	if !maps.Equal(plan.Actions(), want) {
		t.Fatalf("the first plan is %v, want %v:\n%s", plan.Actions(), want, plan.Text)
	}
	w.apply(many, plan.File)
	expectEqual(t, "changes by the first apply", before.changesTo(w.snapshot()), nil)

	for address := range f {
		f.set(address, "metadata.labels.revision", "two")
	}
	w.declare(f)
	w.apply(many)
	labelled := 0
	for _, change := range before.changesTo(w.snapshot()) {
		if strings.Contains(change, " .metadata.labels.revision: ") && strings.HasSuffix(change, `=> "two"`) {
			labelled++
		} else if !withLabel.MatchString(change) {
			t.Errorf("a new label also changed %s", change)
		}
	}
	expectEqual(t, "objects with the new label", labelled, len(f))
	w.expectEmptyPlan(many)
}

// assigned are the arguments that keep their value when removed, as in
// hashicorp/kubernetes, since the server or a controller may have chosen it.
var assigned = []string{
	`\.(replicas|schedulerName|imagePullPolicy|terminationMessagePolicy|revisionHistoryLimit|podManagementPolicy): `,
	`\.(targetCPUUtilizationPercentage|ingressClassName|internalTrafficPolicy|ipFamilyPolicy|targetPort): `,
	// The sparse Job began with no labels, so the server gave it some.
	`job_v1.full \.metadata\.labels\..*job-name: `,
}

// removeEveryArgument cuts each full configuration down to the sparse one, whose object it must then equal.
func removeEveryArgument(t *testing.T, w *workspace, f fixture) {
	t.Helper()
	for address, full := range f {
		// A pod lives under the limit range.
		if kind, found := strings.CutSuffix(address, ".full"); found && kind != "kubernetes_limit_range_v1" {
			f[address] = f[kind+".sparse"]
			if full["wait_for_rollout"] != nil {
				f.set(address, "wait_for_rollout", false)
			}
		}
	}
	w.declare(f)
	w.apply(many)
	sparse, cut := leaves{}, leaves{}
	for path, text := range w.snapshot() {
		switch address, _, _ := strings.Cut(path, " "); {
		case strings.HasPrefix(address, "kubernetes_limit_range_v1."), strings.HasSuffix(path, "generation"), strings.HasSuffix(path, "/revision"):
		case strings.HasSuffix(address, ".sparse"):
			sparse[path] = text
		case strings.HasSuffix(address, ".full"):
			cut[path] = text
		}
	}
	for _, change := range unexplained(sparse.renamed("sparse", "full").changesTo(cut), slices.Concat(assigned, deliberate)...) {
		t.Errorf("a removed argument left its mark: %s", change)
	}
}

// goBack follows the switching guide back to hashicorp/kubernetes, whose plan must then hold no surprise.
func goBack(t *testing.T, w *workspace) {
	t.Helper()
	w.handBack()
	known := regexp.MustCompile(strings.Join([]string{
		// Its plan for these is never empty, whoever made them.
		`^update .*\.(fanned|unread|spelling)$`, `^update .*(csi_driver|replication_controller)_v1\.sparse$`, `^replace .*pod_v1\.(full|limited)$`,
		// It sends a subject's namespace, and marks fewer of a Secret's arguments as sensitive.
		`^update .*(role_binding|secret)_v1\.`,
		// The guide warns of an Azure disk's fs_type.
		`^update .*\.volumes$`, `^replace .*\.azure-disk$`,
	}, "|"))
	plan := w.plan(many)
	for address, action := range plan.Actions() {
		if !known.MatchString(action + " " + address) {
			t.Fatalf("hashicorp/kubernetes would %s %s:\n%s", action, address, plan.Text)
		}
	}
}
