package resource

import (
	"cmp"
	"errors"
	"fmt"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/redact"
	"hawser.local/hawser/internal/value"
)

// checkCreate dry-runs a planned object, if all of it is known.
func (l Lifecycle) checkCreate(call *Call, target *Target, planned, config value.Object) error {
	desired, err := l.declared(planned, planned)
	if err != nil || target == nil || call.Applying.Load() {
		return err
	}
	desired, known := l.forDryRun(desired, config)
	if !known {
		return nil
	}
	desired = engine.WithGeneratedName(desired)
	options := l.Options(planned)
	forecast := target.CheckCreate(call, engine.Creation{Owner: options.Owner, Desired: desired, Provided: options.Provided})
	if exists, ok := errors.AsType[*engine.ExistsError](forecast.Doubt); ok {
		// An object that this run has refreshed is one that it replaces or removes.
		if _, managed := target.seen.Load(exists.Live.UID()); managed || call.Applying.Load() {
			forecast.Doubt = nil
		}
	}
	return cmp.Or(l.report(call, "create", target, planned, desired.Ref(), forecast), l.dropped(target, planned, nil, desired, forecast.Object))
}

// checkUpdate dry-runs the planned change, if all of it is known.
func (p *planning) checkUpdate() error {
	if _, known := p.forDryRun(p.desired, p.config); !known || p.live == nil {
		return nil
	}
	memory := p.memory
	change := p.change(p.prior, p.draft, &memory)
	change.Previous, change.Desired, change.Live, change.UID = p.previous, p.desired, p.live, p.live.UID()
	forecast := p.target.CheckUpdate(p.call, change, func() object.Object {
		fresh, _ := p.declared(p.DraftNew(p.config, p.prior), p.prior)
		fresh, _ = p.forDryRun(fresh, p.config)
		return fresh
	})
	return cmp.Or(p.report(p.call, "update", p.target, p.draft, p.ref, forecast), p.dropped(p.target, p.draft, p.previous, p.desired, forecast.Object))
}

// forDryRun returns an object to check, and whether there is one. Write-only
// values are never sent during a plan, and an object may be invalid without
// them. Only a Secret's have stand-ins.
func (l Lifecycle) forDryRun(desired object.Object, config value.Object) (object.Object, bool) {
	hidden, _ := l.Hidden(config)
	onlySecretData := len(hidden) == 1 && hidden["data"] != nil && engine.IsSecret(desired.Ref())
	if desired == nil || len(hidden) > 0 && !onlySecretData {
		return nil, false
	}
	desired = desired.Overlay(hidden)
	return desired, value.IsKnown(map[string]any(desired))
}

func (l Lifecycle) report(call *Call, verb string, target *Target, planned value.Object, ref object.Ref, forecast engine.Forecast) error {
	call.ServerWarnings(ref, forecast.Warnings)
	if forecast.Invalid != nil {
		return l.explain(call, "apply", planned, ref, target, forecast.Invalid)
	}
	if forecast.Doubt != nil {
		for _, problem := range Problems(l.explain(call, verb, planned, ref, target, forecast.Doubt)) {
			call.Warnings = append(call.Warnings, Doubt(ref, target, problem))
		}
	}
	return nil
}

// Doubt turns a dry run's refusal into the warning of a plan.
func Doubt(what fmt.Stringer, target *Target, refusal *Problem) *Problem {
	return &Problem{
		Summary: fmt.Sprintf("%s may be refused by %s", what, target),
		Detail:  "Unless this run changes that first, the apply will fail.\n\n" + refusal.Detail,
		Path:    refusal.Path,
	}
}

// ServerWarnings passes on what the server said of an object that it accepted.
func (c *Call) ServerWarnings(ref object.Ref, warnings []string) {
	for _, warning := range warnings {
		redact.Spare(ref.String())
		c.WarnOnce("The cluster warns about "+ref.String(), warning)
	}
}
