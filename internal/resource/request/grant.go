package request

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/resource/typed"
	"hawser.local/hawser/internal/value"
)

// issuer is what differs between a token and a certificate.
type issuer interface {
	// result names the attribute that holds what was issued.
	result() string
	// issue sends a request, and returns it as answered, with what was issued.
	issue(call *resource.Call, target *resource.Target, request object.Object, arguments value.Object) (object.Object, string, error)
	// impliedSpec returns the `spec` that an absent block stood for, or nil.
	impliedSpec(state value.Object) any
	// isDefault reports whether a state's `spec` asks for no more than an absent block.
	isDefault(state value.Object) bool
}

// grant is a resource that is issued once and then lives only in the state. It
// is issued again when its request changes, or its cluster does.
type grant struct {
	issuer
	form   *typed.Form
	schema *resource.Schema
}

func newGrant(t *catalog.Type, by issuer) grant {
	form := typed.New(t)
	return grant{issuer: by, form: form, schema: resource.NewSchema(func() *tfprotov6.Schema {
		// No object stays, to be deleted or to carry the provider's defaults.
		block := *form.Schema().Wire().Block
		block.BlockTypes = slices.DeleteFunc(slices.Clone(block.BlockTypes), func(b *tfprotov6.SchemaNestedBlock) bool { return b.TypeName == "deletion" })
		block.Attributes = slices.DeleteFunc(slices.Clone(block.Attributes), func(a *tfprotov6.SchemaAttribute) bool {
			return a.Name == resource.DefaultsName
		})
		return &tfprotov6.Schema{Version: t.SchemaVersion, Block: &block}
	})}
}

func (g grant) Schema() *resource.Schema { return g.schema }

func (g grant) Validate(call *resource.Call, config value.Object) error {
	return g.form.Validate(call, config)
}

func (g grant) Plan(call *resource.Call, prior resource.Instance, config value.Object) (resource.Plan, error) {
	memory, err := resource.Recall(prior.Private)
	if err != nil {
		return resource.Plan{}, err
	}
	if prior.State == nil {
		return planOf(g.form.DraftNew(config, nil), resource.Memory{}), nil
	}
	asked := maps.Clone(prior.State)
	if asked["spec"] == nil {
		value.Put(asked, "spec", g.impliedSpec(asked))
	}
	draft := g.form.Draft(config, asked, &memory)
	if plan := planOf(draft, memory); g.findChanges(&plan, asked, memory.Inherited) {
		return plan, nil
	}
	switch stale, err := g.isStale(call, prior.State, config, memory); {
	case err != nil:
		return resource.Plan{}, err
	case stale:
		// An update, since the plan that the apply makes cannot turn into a replacement.
		draft, _ = value.Either(draft, g.form.DraftNew(config, prior.State)).(value.Object)
	}
	return planOf(draft, memory), nil
}

func planOf(state value.Object, memory resource.Memory) resource.Plan {
	return resource.Plan{Instance: resource.Instance{State: state, Private: memory.Private()}}
}

// findChanges marks the arguments that make a different request, and reports whether any does.
func (g grant) findChanges(plan *resource.Plan, asked value.Object, inherited bool) bool {
	before, _ := g.form.Object(asked)
	after, _ := g.form.Object(plan.State)
	if len(engine.Renames(before, after)) > 0 {
		plan.Replace = append(plan.Replace, value.Path{"metadata"})
	}
	// hashicorp/kubernetes stored a `spec` that nobody wrote.
	unasked := plan.State["spec"] == nil && (inherited || g.isDefault(asked))
	if !unasked && !value.Equal(before["spec"], after["spec"]) {
		plan.Replace = append(plan.Replace, value.Path{"spec"})
	}
	return len(plan.Replace) > 0
}

// isStale reports whether the configuration leads, or may lead, to another cluster than the one that issued the state.
func (g grant) isStale(call *resource.Call, state, config value.Object, memory resource.Memory) (bool, error) {
	target, err := call.TryConnect(config)
	if target == nil {
		return true, err
	}
	if value.Text(state[resource.ClusterArgument]) != value.Text(config[resource.ClusterArgument]) {
		return !target.Reaches(memory.Cluster), nil
	}
	return g.guard(call, target, state, memory)
}

func (g grant) guard(call *resource.Call, target *resource.Target, state value.Object, memory resource.Memory) (rebuilt bool, err error) {
	// hashicorp/kubernetes recorded no cluster, and no object is left to prove one.
	if memory.Cluster == nil && memory.Refreshed != resource.Blind {
		return false, nil
	}
	call, cancel := call.Within(g.timeout(state, resource.Reading, g.form.Timeouts.Read))
	defer cancel()
	ref, _ := g.form.Holds(state)
	return target.Guard(call, resource.Absence{What: ref, Namespace: ref.Namespace, Was: memory.Cluster, Replacing: memory.Refreshed == resource.Blind})
}

func (grant) timeout(state value.Object, operation resource.Operation, otherwise time.Duration) time.Duration {
	return cmp.Or(resource.Timeout(state, operation), otherwise)
}

func (g grant) Create(call *resource.Call, planned resource.Instance, _ value.Object) (resource.Instance, error) {
	target, err := call.Connect(planned.State)
	if err != nil {
		return resource.Instance{}, err
	}
	call, cancel := call.Within(g.timeout(planned.State, resource.Creating, g.form.Timeouts.Create))
	defer cancel()
	request, err := g.form.Object(g.form.Fill(planned.State, nil))
	if err != nil {
		return resource.Instance{}, err
	}
	answer, issued, err := g.issue(call, target, request, planned.State)
	if err != nil {
		return resource.Instance{}, err
	}
	state := g.form.Fill(planned.State, answer)
	state[g.result()] = issued
	memory := resource.Memory{Cluster: target.Record(call, nil, answer.Ref().Namespace)}
	return resource.Instance{State: state, Private: memory.Private()}, nil
}

func (g grant) Update(call *resource.Call, prior, planned resource.Instance, config value.Object) (resource.Instance, error) {
	if value.IsUnknown(planned.State[g.result()]) {
		issued, err := g.Create(call, planned, config)
		if err != nil {
			return prior, err
		}
		return issued, nil
	}
	memory, err := resource.Recall(planned.Private)
	if err != nil {
		return prior, err
	}
	memory.Refreshed = resource.Unrefreshed
	return resource.Instance{State: planned.State, Private: memory.Private()}, nil
}

// Delete only forgets: Kubernetes cannot revoke a token or a certificate.
func (grant) Delete(*resource.Call, resource.Instance) error { return nil }

// Read checks that the cluster is still the one that issued the state.
func (g grant) Read(call *resource.Call, current resource.Instance) (resource.Instance, error) {
	state := current.State
	memory, err := resource.Recall(current.Private)
	if err != nil {
		return current, err
	}
	if memory.Foreign {
		state, memory.Foreign = g.inherit(state, &memory), false
	}
	target, err := call.Revisit(state, &memory)
	if target == nil {
		return resource.Instance{State: state, Private: memory.Private()}, err
	}
	memory.Refreshed = resource.Sighted
	if rebuilt, err := g.guard(call, target, state, memory); err != nil || rebuilt {
		return resource.Instance{}, err
	}
	ref, _ := g.form.Holds(state)
	memory.Cluster = target.Record(call, memory.Cluster, ref.Namespace)
	return resource.Instance{State: state, Private: memory.Private()}, nil
}

func (g grant) inherit(state value.Object, memory *resource.Memory) value.Object {
	declared, _ := g.form.Object(state)
	inherited := g.form.Inherit(state, declared, declared, memory)
	if g.isDefault(state) {
		delete(inherited, "spec")
	}
	return inherited
}
