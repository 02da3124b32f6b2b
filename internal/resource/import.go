package resource

import (
	"cmp"
	"fmt"
	"maps"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// Import implements Importer.
func (l Lifecycle) Import(call *Call, id string, identity value.Object) (Instance, error) {
	arguments, ref, err := l.importTarget(id, identity)
	if err != nil {
		return Instance{}, err
	}
	target, err := call.Connect(arguments)
	if err != nil {
		return Instance{}, err
	}
	call, cancel := call.Within(DefaultTimeout)
	defer cancel()
	live, err := findForImport(call, target, ref)
	if err != nil {
		return Instance{}, err
	}
	instance := l.Adoption(call, target, live)
	value.Put(instance.State, ClusterArgument, arguments[ClusterArgument])
	call.imported.Store(live.UID(), target)
	target.remember(live)
	return instance, nil
}

// Adoption returns the instance that importing a live object gives.
func (l Lifecycle) Adoption(call *Call, target *Target, live object.Object) Instance {
	state := l.stateOf(call, target, live)
	memory := Memory{
		Adopted: true, Imported: true, Unclaimed: l.Kind() != nil && engine.IsSecret(live.Ref()),
		Cluster: target.Record(call, nil, live.Ref().Namespace),
	}
	if declared, err := l.declared(state, state); err == nil {
		memory.Baseline = engine.Tolerate(declared, live, l.Options(nil).Owner)
	}
	return Instance{state, memory.Private()}
}

func findForImport(call *Call, target *Target, ref object.Ref) (object.Object, error) {
	located := ref
	located.Namespace = cmp.Or(ref.Namespace, "default")
	located, _, err := target.Locate(call, located)
	if err != nil {
		return nil, Failure("import", ref, target, err)
	}
	live, err := target.Read(call, located)
	if err != nil {
		return nil, Failure("import", located, target, err)
	}
	if live == nil {
		return nil, &Problem{
			Summary: fmt.Sprintf("Cannot import %s from %s", located, target),
			Detail:  "The cluster has no such object. Check the name, the namespace and the cluster.",
		}
	}
	return live, nil
}

// readAfterImport is a read, which an import has just done if Terraform called one.
func (c *Call) readAfterImport(target *Target, ref object.Ref, uid string) (object.Object, error) {
	if _, imported := c.imported.Load(uid); imported {
		if live, _ := target.recall(uid); live.Text("apiVersion") == ref.APIVersion {
			return live, nil
		}
	}
	return target.Read(c, ref)
}

// stateOf returns the state that stands for a live object.
func (l Lifecycle) stateOf(call *Call, target *Target, live object.Object) value.Object {
	ConcealSecret(live)
	owner := l.Options(nil).Owner
	if l.Kind() != nil {
		// A typed plan is empty whether or not the configuration repeats a default that the state has.
		return l.declaring(call, engine.Authored(live, owner), live)
	}
	written := engine.LastApplied(live, owner)
	if written == nil {
		written = target.Written(call, live, owner)
	}
	// Terraform would print a manifest's values, and what it does not declare it leaves alone.
	return l.declaring(call, withoutSecretData(written), live)
}

func withoutSecretData(o object.Object) object.Object {
	if !engine.IsSecret(o.Ref()) {
		return o
	}
	return o.With(object.Path{"data"}, nil).With(object.Path{"stringData"}, nil)
}

// declaring is Adopt, less the labels and annotations that the provider ignores or supplies.
func (l Lifecycle) declaring(call *Call, declared, live object.Object) value.Object {
	supplied := value.Object{}
	for name, path := range defaulted {
		own, defaults := maps.Clone(value.Block(path.In(declared))), value.Object{}
		for key, v := range value.Block(path.In(live)) {
			if value.Block(call.Defaults[name])[key] == v {
				defaults[key] = v
			}
		}
		maps.DeleteFunc(own, func(key string, _ any) bool { return defaults[key] != nil || call.matches(path[1], key) })
		declared = declared.With(path, withoutOwn(own, nil))
		value.Put(supplied, name, withoutOwn(defaults, nil))
	}
	return recording(l.Adopt(declared, live), supplied)
}

// Abridge implements Abridger. A typed state cannot tell an address that the
// user chose from one that the server did, so it asks the object.
func (l Lifecycle) Abridge(call *Call, state value.Object) (value.Object, error) {
	config := state
	if l.Kind() != nil {
		target, err := call.Connect(state)
		if err != nil {
			return nil, err
		}
		ref, _ := l.Holds(state)
		live, err := findForImport(call, target, ref)
		if err != nil {
			return nil, err
		}
		written := withoutSecretData(target.Written(call, live, l.Options(nil).Owner))
		config = l.declaring(call, written, object.Object{"metadata": live["metadata"]})
		value.Put(config, ClusterArgument, state[ClusterArgument])
	}
	config = l.Shorten(config, false)
	delete(config, DefaultsName)
	return config, nil
}

// checkImportedCluster refuses to replace an object because its import block
// and its configuration name different clusters: that would delete a namesake.
func (p *planning) checkImportedCluster() error {
	source, justNow := p.call.imported.Load(p.uid)
	if !justNow {
		return nil
	}
	id := ID(p.ref, p.Kind())
	if name := value.Text(p.config[ClusterArgument]); name != "" {
		id = name + clusterSeparator + id
	}
	return &Problem{
		Summary: fmt.Sprintf("%s is imported from another cluster than its resource names", p.ref),
		Detail: fmt.Sprintf("The import block finds it on %s, and applying would delete it there. Nothing was changed.\n\n"+
			"Give the import block id = %q, or change the resource's cluster argument.", source, id),
		Path: value.Path{ClusterArgument},
	}
}
