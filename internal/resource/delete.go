package resource

import (
	"cmp"
	"fmt"

	"hawser.local/hawser/internal/object"
)

// Delete implements Managed.
func (l Lifecycle) Delete(call *Call, prior Instance) error {
	deletion, keep := Deletion(prior.State)
	if keep {
		return nil
	}
	memory, err := Recall(prior.Private)
	if err != nil {
		return err
	}
	target, err := call.Return(prior.State, memory)
	if err != nil {
		return err
	}
	options := l.Options(prior.State)
	call, cancel := call.Within(options.timeout(prior.State, Deleting))
	defer cancel()

	deletion.Ref, deletion.UID = l.Holds(prior.State)
	deletion.Propagation = cmp.Or(deletion.Propagation, options.Propagation)
	if memory.Intent == orphan {
		deletion.Propagation = "Orphan"
	}
	// The uid precondition keeps any other object safe. But at another address,
	// taking absence for success would empty the state of objects that still run.
	if deletion.UID == "" || memory.Cluster != nil && !target.Reaches(memory.Cluster) {
		live, err := target.Get(call, deletion.Ref)
		if err != nil {
			return Failure("delete", deletion.Ref, target, err)
		}
		if live == nil || deletion.UID != "" && live.UID() != deletion.UID {
			_, err := target.Guard(call, Absence{
				What: deletion.Ref, Namespace: deletion.Ref.Namespace, Was: memory.Cluster, Namesake: live != nil, Replacing: memory.Refreshed == Blind,
			})
			return err
		}
		if deletion.UID == "" && memory.Refreshed == Blind {
			return unidentified(deletion.Ref, target)
		}
		deletion.UID = live.UID()
	}
	if err := target.Delete(call, deletion); err != nil {
		return Failure("delete", deletion.Ref, target, err)
	}
	return nil
}

func unidentified(ref object.Ref, target *Target) error {
	return &Problem{
		Summary: fmt.Sprintf("%s was not deleted from %s", ref, target),
		Detail: "The state has no uid for it, and the cluster was not known when the plan was made, so this may be another object of that name." +
			"\n\nPlan again, now that the cluster is known.",
	}
}
