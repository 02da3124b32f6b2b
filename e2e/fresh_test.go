package e2e

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/testcluster/toolbox"
)

// deliberate are the ways in which a new object differs from the one that
// hashicorp/kubernetes makes. docs/guides/switching.md gives the reasons.
// The order of sets is one more.
var deliberate = []string{
	`\.runAsNonRoot: false => -$`,
	`stateful_set.* \.spec\.revisionHistoryLimit: 0 => 10$`,
	`replication_controller.*\.terminationGracePeriodSeconds: 0 => 30$`,
	`job.* \.spec\.(backoffLimitPerIndex|maxFailedIndexes): 0 => -$`,
	`horizontal_pod_autoscaler.* \.spec\.behavior\..* => -$`,
	`endpoint_slice.*\.conditions\.(serving|terminating): false => -$`,
	`\.subjects\[\d\]\.namespace: "default" => -$`,
	`azureDisk\.fsType: "" => "ext4"$`,
	// These mean the same either way.
	`\.(optional|immutable|manualSelector|csi\.readOnly): false => -$`,
	`\.(options\[\d\]\.value|fsType): "" => -$`,
}

// incidental are the values that differ between any two objects.
var incidental = regexp.MustCompile(`uid"?: |creationTimestamp: |resourceVersion: |\.clusterIPs?\b|[nN]odePort: |token \.data\.|generated .*(\.name|job-name): |kube-api-access`)

// unexplained returns the changes that match no pattern.
func unexplained(changes []string, patterns ...string) []string {
	known := regexp.MustCompile(strings.Join(patterns, "|"))
	return slices.DeleteFunc(slices.Clone(changes), func(change string) bool { return incidental.MatchString(change) || known.MatchString(change) })
}

// renamed returns the leaves with some text replaced, in paths and values.
func (l leaves) renamed(pairs ...string) leaves {
	replacer, result := strings.NewReplacer(pairs...), leaves{}
	for path, text := range l {
		result[replacer.Replace(path)] = replacer.Replace(text)
	}
	return result
}

func TestNewObjectsEqualTheIncumbents(t *testing.T) {
	t.Parallel()
	theirs, ours := everyKindWorkspace(t, toolbox.Terraform, incumbent(t)), everyKindWorkspace(t, toolbox.Terraform, hawser(t))
	f := everyKind(t, ours.cluster)
	maps.DeleteFunc(f, func(address string, _ object.Object) bool { return strings.HasSuffix(address, ".alias") })
	delete(f, unbackedAPIService)
	for _, w := range []*workspace{theirs, ours} {
		w.declare(f)
		w.apply(many)
	}
	changes := theirs.snapshotAfter(sortSets).renamed(theirs.cluster.namespace, ours.cluster.namespace).changesTo(ours.snapshotAfter(sortSets))
	for _, change := range unexplained(changes, deliberate...) {
		t.Error(change)
	}
	for _, pattern := range deliberate {
		if !slices.ContainsFunc(changes, regexp.MustCompile(pattern).MatchString) {
			t.Errorf("no object differs by %s", pattern)
		}
	}
	ours.expectEmptyPlan(many)
	goBack(t, ours)
}
