package resource

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"hawser.local/hawser/internal/object"
)

// acceptVariable lists the identities of clusters that the user vouches for.
const acceptVariable = "KUBE_ACCEPT_CLUSTER"

// Absence is an object of the state that a cluster does not have.
type Absence struct {
	// What names the object in messages.
	What      fmt.Stringer
	Namespace string
	Was       *Whereabouts
	// Namesake is set when another object has its name.
	Namesake bool
	// Replacing is set when this run may have made a new cluster. It is no proof,
	// since a run that fails leaves it in the state: the cluster's age must agree.
	Replacing bool
	// Witness is an object that the cluster does have, or nil. Its age stands in
	// for the cluster's where the account cannot read that.
	Witness object.Object
}

// standing is how a cluster that lacks an object relates to the one that had it.
type standing int

const (
	sameCluster standing = iota
	// successor was made by the run that replaced the old cluster, or the user vouches for it.
	successor
	// presumedSuccessor may be given new objects, but none that it has is ours.
	presumedSuccessor
)

// Guard decides what an absence means. It returns an error if this is the
// wrong cluster, and otherwise whether it is a new one that stands for the old.
func (t *Target) Guard(call *Call, a Absence) (rebuilt bool, err error) {
	found, err := t.judge(call, a)
	return found != sameCluster, err
}

func (t *Target) judge(call *Call, a Absence) (standing, error) {
	if a.Was == nil && a.Replacing {
		return presumedSuccessor, nil
	}
	if a.Was == nil && !a.Namesake {
		call.WarnOnce("Objects of the state are missing from "+t.String(),
			"The state is from another provider and does not record its cluster yet, so they count as deleted. Check that this is the right cluster.")
		return sameCluster, nil
	}
	here, born, err := t.identify(call, a.Was, a.Namespace)
	if err != nil {
		return sameCluster, Failure("identify the cluster of", a.What, t, err)
	}
	if born.IsZero() {
		born = t.Client().Born(a.Witness)
	}
	switch {
	case a.Was != nil && !a.Was.differsFrom(here):
		return sameCluster, nil
	case isAccepted(here):
		return successor, nil
	case a.Was == nil:
	case a.Was.isSucceededBy(born) && a.Replacing && isRecent(born):
		return successor, nil
	case a.Was.isSucceededBy(born) && !a.Namesake:
		warnOfSuccessor(call, "The cluster was replaced by a run that did not finish", a.Was, here)
		return presumedSuccessor, nil
	case a.Was.Context != here.Context:
	case a.Replacing && a.Was.mayBeSucceededBy(born):
		warnOfSuccessor(call, "The connection turned out to lead to another cluster", a.Was, here)
		return presumedSuccessor, nil
	case !a.Replacing && !a.Namesake && a.Was.URL == here.URL:
		warnOfSuccessor(call, "The cluster was rebuilt", a.Was, here)
		return presumedSuccessor, nil
	}
	return sameCluster, wrongCluster(a, here)
}

func isAccepted(here *Whereabouts) bool {
	return slices.Contains(strings.Fields(strings.ReplaceAll(os.Getenv(acceptVariable), ",", " ")), here.identity())
}

func warnOfSuccessor(call *Call, summary string, was, here *Whereabouts) {
	call.WarnOnce(summary, fmt.Sprintf("The state's objects were in %s.\nThe provider now leads to %s.\nThose in the configuration are created there.", was, here))
}

func wrongCluster(a Absence, here *Whereabouts) error {
	problem := &Problem{Summary: fmt.Sprintf("%s belongs to a different cluster", a.What)}
	origin, found := fmt.Sprintf("It was created in %s.", a.Was), "It does not have the object that the state records."
	remedy := "Point the provider back at the first cluster. If this one does replace it"
	if a.Namesake {
		found = "It has another object of that name, which Hawser will not change or delete."
	}
	if a.Replacing {
		found += "\nThe connection was unknown in the plan, but nothing shows that this run made that cluster."
	}
	if a.Was == nil {
		problem.Summary = fmt.Sprintf("%s may belong to a different cluster", a.What)
		origin = "The state is from another provider and does not record its cluster yet."
		remedy = "If this is the right cluster, where the object was made again by hand"
	}
	if a.Namesake {
		remedy += ", and the resource should take that object over"
	}
	problem.Detail = fmt.Sprintf("%s\nThe provider now leads to %s.\n%s\n\n%s, run again with %s=%s",
		origin, here, found, remedy, acceptVariable, here.identity())
	return problem
}
