package patch

import (
	"cmp"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// undoName is the attribute that holds the engine.Undo. Private state will not
// do: Terraform withholds it from the delete of a tainted resource.
const undoName = "undo"

func undoAttribute() *tfprotov6.SchemaAttribute {
	return resource.Sensitive(resource.Computed(undoName, tftypes.String, "Hawser's record of the values that the patch overwrote, from which it restores them."))
}

// record is what a patch remembers beside its arguments.
type record struct {
	memory resource.Memory
	// undo has no ID in a state that hashicorp/kubernetes wrote.
	undo engine.Undo
}

func recall(instance resource.Instance) (record, error) {
	memory, err := resource.Recall(instance.Private)
	if err != nil {
		return record{}, err
	}
	r := record{memory: resource.Memory{Cluster: memory.Cluster, Refreshed: memory.Refreshed, Unready: memory.Unready}}
	if text := value.Text(instance.State[undoName]); text != "" {
		if r.undo, err = engine.ParseUndo(text); err != nil {
			return r, &resource.Problem{Summary: "Cannot read the state", Detail: "The patch's undo attribute cannot be used, as " + err.Error() + "."}
		}
	}
	return r, nil
}

func (r record) instance(state value.Object) resource.Instance {
	state = maps.Clone(state)
	delete(state, undoName)
	if r.undo.ID != "" {
		state[undoName] = r.undo.Encode()
	}
	return resource.Instance{State: state, Private: r.memory.Private()}
}

// isOn reports whether live is the object that was patched. hashicorp/kubernetes knew it only by name.
func (r record) isOn(live object.Object) bool {
	return live != nil && (r.undo.ID == "" || r.undo.UID == live.UID())
}

// guard returns an error if the patched object is missing because this is the
// wrong cluster. A namesake proves nothing: every cluster has its aws-auth.
func (r record) guard(call *resource.Call, target *resource.Target, ref object.Ref, live object.Object) (rebuilt bool, err error) {
	if r.memory.Cluster == nil {
		return r.wasBlind(), nil
	}
	return target.Guard(call, resource.Absence{What: patchOf(ref), Namespace: ref.Namespace, Was: r.memory.Cluster, Replacing: r.wasBlind(), Witness: live})
}

func (r record) wasBlind() bool { return r.memory.Refreshed == resource.Blind }

// own gives a state of hashicorp/kubernetes its record, and leaves any other as it is.
func (l lifecycle) own(r *record, state value.Object, live object.Object) value.Object {
	if r.undo.ID != "" {
		return state
	}
	state = l.inherit(state)
	r.undo = engine.InheritUndo(l.partial(state), live, cmp.Or(value.Text(state[managerArgument]), formerManager))
	return state
}

// patchOf names a patch in messages.
type patchOf object.Ref

func (p patchOf) String() string { return "The patch of " + object.Ref(p).String() }
