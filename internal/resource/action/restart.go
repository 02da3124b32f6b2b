package action

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

var restartable = []string{"Deployment", "DaemonSet", "StatefulSet"}

var restartSchema = resource.NewSchema(func() *tfprotov6.Schema {
	return newSchema("Replaces the pods of a workload, as `kubectl rollout restart` does, and waits for the rollout.",
		resource.Required("kind", tftypes.String, "`Deployment`, `DaemonSet` or `StatefulSet`."),
		resource.Required("name", tftypes.String, "The workload's name."),
		resource.Optional("namespace", tftypes.String, "The workload's namespace. Defaults to `default`."),
		resource.Optional("wait_for_rollout", tftypes.Bool, "Wait until the new pods are ready. Defaults to true."),
	)
})

// restart is kubernetes_rollout_restart.
type restart struct{}

func (restart) Schema() *resource.Schema { return restartSchema }

func (restart) Validate(_ *resource.Call, config value.Object) error {
	problems := []error{resource.ValidateShared(config)}
	if written, known := config["kind"].(string); known && workloadKind(written) == "" {
		problems = append(problems, resource.Invalid(value.Path{"kind"}, "%q has no rollout to restart. Write one of %q.", written, restartable))
	}
	if config["name"] == "" {
		problems = append(problems, resource.Invalid(value.Path{"name"}, "It is empty. Name the workload."))
	}
	return errors.Join(problems...)
}

// workloadKind takes any case, as kubectl does.
func workloadKind(written string) string {
	if i := slices.IndexFunc(restartable, func(kind string) bool { return strings.EqualFold(kind, written) }); i >= 0 {
		return restartable[i]
	}
	return ""
}

// Plan does not look for the workload, which this run may create.
func (restart) Plan(call *resource.Call, config value.Object) error {
	_, err := call.TryConnect(config)
	return err
}

func (restart) Invoke(call *resource.Call, config value.Object, progress func(string)) error {
	in, cancel, err := begin(call, config, progress)
	if err != nil {
		return err
	}
	defer cancel()
	ref := object.Ref{APIVersion: "apps/v1", Kind: workloadKind(value.Text(config["kind"])), Namespace: namespaceOf(config), Name: value.Text(config["name"])}
	live, err := in.find("restart", ref)
	if err != nil {
		return err
	}
	if obstacle := obstacleTo(live); obstacle != "" {
		return in.refuse("restart", ref, obstacle)
	}
	start := time.Now()
	if live, err = in.target.Restart(in, live); err != nil {
		return resource.Failure("restart", ref, in.target, err)
	}
	in.say("Restarting %s on %s", ref, in.target)
	if partition, _ := live.Int("spec", "updateStrategy", "rollingUpdate", "partition"); partition > 0 {
		in.say("Its partition is %d, so the pods below that number stay", partition)
	}
	if config["wait_for_rollout"] == false {
		return nil
	}
	if _, err := in.wait(live); err != nil {
		return resource.WaitFailure(ref, in.target, err, "set wait_for_rollout = false")
	}
	in.say("%s rolled out in %s", ref, since(start))
	return nil
}

// obstacleTo says why a restart would replace no pod, or gives "".
func obstacleTo(workload object.Object) string {
	switch {
	case workload.Get("spec", "paused") == true:
		return "It is paused, so no pod would be replaced. Resume it first."
	case workload.Text("spec", "updateStrategy", "type") == "OnDelete":
		return "Its update strategy is OnDelete, so no pod would be replaced. Delete its pods, or change the strategy to RollingUpdate."
	}
	return ""
}
