package bundle

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// planning is one plan. Terraform plans again during the apply and insists on
// the same values, so those come from the input and the state alone. What only
// the cluster can tell goes in the preview.
type planning struct {
	*ledger
	call          *resource.Call
	config, prior value.Object
	in            *input
	// target is nil while the connection is unknown.
	target *resource.Target
	// seen is nil until the objects have been read in target.
	seen sightings
	// second is set if this can be the plan that is made during an apply.
	second bool
	state  value.Object
}

// Plan implements resource.Managed.
func (b *bundle) Plan(call *resource.Call, prior resource.Instance, config value.Object) (resource.Plan, error) {
	l, err := openLedger(prior)
	if err != nil {
		return resource.Plan{}, err
	}
	call, cancel := call.WithinTimeout(config, resource.Reading)
	defer cancel()
	p := &planning{ledger: l, call: call, config: config, prior: prior.State, state: maps.Clone(config)}
	delete(p.state, "yaml_wo")
	value.Put(p.state, "seal", p.prior["seal"])
	refresh, refreshed := b.refreshes.LoadAndDelete(l.instance)
	p.seen, _ = refresh.(sightings)
	p.second = call.Applying.Load() || p.prior != nil && !refreshed && l.Refreshed != resource.Unrefreshed
	if p.target, err = call.TryConnect(config); err != nil {
		return resource.Plan{}, err
	}
	if p.in, err = b.read(call, config); err != nil {
		return p.withoutInput(err)
	}
	var replace []value.Path
	if p.prior == nil {
		err = p.create()
	} else {
		replace, err = p.update()
	}
	return resource.Plan{Instance: resource.Instance{State: p.state, Private: p.private()}, Replace: replace}, err
}

// withoutInput lets files that have vanished fail the apply and not the plan,
// because Terraform makes this same plan on its way to a destroy.
func (p *planning) withoutInput(err error) (resource.Plan, error) {
	cause, ok := errors.AsType[*inputError](err)
	if !ok || !cause.absent || p.prior == nil || !value.Equal(p.prior["paths"], p.config["paths"]) {
		return resource.Plan{}, err
	}
	p.call.Warn(fmt.Sprintf("The input of %s is missing", titleOf(p.prior)), "%s\n\nAn apply will fail, and change nothing. A destroy needs no files.", cause.Detail)
	return resource.Plan{Instance: p.close(p.state, value.Unknown{})}, nil
}

func (p *planning) planObjects(salt string) {
	p.state["objects"] = value.Unknown{}
	if p.in.complete {
		p.state["objects"] = p.in.digests(salt)
	}
}

func (p *planning) create() error {
	p.planObjects("")
	value.Put(p.state, "seal", p.in.seal())
	p.state["instance"], p.state["status"] = value.Unknown{}, value.Unknown{}
	p.Successor = successorOf(p.config, p.in)
	p.warnOfHooks()
	fresh := *p
	fresh.ledger = &ledger{}
	return fresh.preview()
}

func (p *planning) update() (replace []value.Path, err error) {
	p.Successor = nil
	p.planObjects(p.Salt)
	p.state["instance"], p.state["status"] = p.instance, applied
	if moves, err := p.changesCluster(); moves || err != nil {
		return []value.Path{{resource.ClusterArgument}}, err
	}
	if p.target == nil || !value.IsKnown(p.state) {
		// The second plan may need an apply that changes nothing else, as in a new cluster.
		p.state["status"] = value.Unknown{}
	}
	if p.target == nil {
		return nil, nil
	}
	unchanged := value.Equal(p.state, p.prior)
	if unchanged && p.Refreshed == resource.Blind {
		// Only an apply can record what the cluster turned out to be.
		p.state["status"] = value.Unknown{}
		return nil, nil
	}
	if p.seen != nil && unchanged || p.second && !unchanged {
		return nil, nil
	}
	if p.seen == nil {
		if err := p.find(unchanged); err != nil {
			return nil, err
		}
	}
	if !unchanged {
		p.warnOfHooks()
	}
	return nil, p.preview()
}

// find looks for the objects, which no refresh has. Without that, a second plan
// would answer "no change" in a new cluster, and nothing would be created.
func (p *planning) find(unchanged bool) (err error) {
	if p.seen, err = p.survey(p.call, p.target, p.in); err != nil {
		return err
	}
	rebuilt, err := p.guard(p.call, p.target, titleOf(p.prior), p.seen, p.Refreshed == resource.Blind)
	found := *p.ledger
	found.Records = maps.Clone(p.Records)
	if found.forgetLost(p.seen, rebuilt); unchanged && len(found.Records) < len(p.Records) {
		p.state["status"] = value.Unknown{}
	}
	return err
}

// changesCluster reports whether `cluster` now names another cluster than the objects'.
func (p *planning) changesCluster() (bool, error) {
	before, after := p.prior[resource.ClusterArgument], p.config[resource.ClusterArgument]
	if value.IsUnknown(after) || value.Text(before) == value.Text(after) {
		return false, nil
	}
	if p.target == nil {
		return p.call.LeavesForNewCluster(p.prior, p.config), nil
	}
	var err error
	if p.seen, err = p.survey(p.call, p.target, p.in); err != nil || p.proves(p.seen) {
		return false, err
	}
	if p.second {
		return false, &resource.Problem{
			Summary: fmt.Sprintf("Cannot move %s to another cluster in place", titleOf(p.prior)),
			Detail:  "The plan showed an update, and a move deletes every object. Nothing was changed.\n\nPlan again, with a refresh, now that the cluster is known.",
			Path:    value.Path{resource.ClusterArgument},
		}
	}
	return true, nil
}

func (p *planning) warnOfHooks() {
	if len(p.in.hooks) == 0 {
		return
	}
	lines := make([]string, len(p.in.hooks))
	for i, d := range p.in.hooks {
		lines[i] = fmt.Sprintf("  %s (%s)", d.Object.Ref(), d.HelmHook())
	}
	p.call.WarnOnce(fmt.Sprintf("Helm hooks are left out of %s", titleOf(p.config)),
		"Helm would create these only to test, delete or roll back a release:\n\n"+strings.Join(lines, "\n"))
}
