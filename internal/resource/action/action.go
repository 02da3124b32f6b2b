// Package action has the things to do during an apply that leave no state:
// restart a workload, and run a Job. Each waits until it is done, and says how
// it is getting on.
package action

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

const invoking resource.Operation = "invoke"

// All returns the actions by name.
func All() map[string]resource.Action {
	return map[string]resource.Action{"kubernetes_rollout_restart": restart{}, "kubernetes_run_job": runJob{}}
}

func newSchema(description string, attributes ...*tfprotov6.SchemaAttribute) *tfprotov6.Schema {
	return &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{
		Description: description,
		Attributes:  append(attributes, resource.ClusterAttribute()),
		BlockTypes: []*tfprotov6.SchemaNestedBlock{resource.SingleBlock("timeouts", "The limit on the action, its wait included.",
			resource.Optional(string(invoking), tftypes.String, "A duration such as `90s` or `1h`. Defaults to 20 minutes."),
		)},
	}}
}

// invocation is one run of an action.
type invocation struct {
	*resource.Call
	target   *resource.Target
	config   value.Object
	progress func(string)
}

func begin(call *resource.Call, config value.Object, progress func(string)) (*invocation, context.CancelFunc, error) {
	target, err := call.Connect(config)
	if err != nil {
		return nil, nil, err
	}
	call, cancel := call.WithinTimeout(config, invoking)
	return &invocation{call, target, config, progress}, cancel, nil
}

func (in *invocation) say(format string, args ...any) { in.progress(fmt.Sprintf(format, args...)) }

// find returns an object that the action is to be done to.
func (in *invocation) find(verb string, ref object.Ref) (object.Object, error) {
	live, err := in.target.Get(in, ref)
	if err != nil {
		return nil, resource.Failure(verb, ref, in.target, err)
	}
	if live == nil {
		return nil, in.refuse(verb, ref, "The cluster has no such object. Check the kind, the name, the namespace and the cluster.")
	}
	return live, nil
}

func (in *invocation) refuse(verb string, ref object.Ref, detail string) error {
	return &resource.Problem{Summary: fmt.Sprintf("Cannot %s %s on %s", verb, ref, in.target), Detail: detail}
}

// wait waits until an object is ready, and reports each step on the way.
func (in *invocation) wait(live object.Object) (object.Object, error) {
	ctx := engine.WithProgress(in, func(reason string) { in.say("Waiting for %s: %s", live.Ref(), reason) })
	return in.target.Wait(ctx, live, readiness.Goal{Ready: true})
}

func namespaceOf(config value.Object) string {
	return cmp.Or(value.Text(config["namespace"]), "default")
}

func since(start time.Time) time.Duration { return time.Since(start).Round(time.Second) }
