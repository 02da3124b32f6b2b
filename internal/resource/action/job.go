package action

import (
	"errors"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/resource/manifest"
	"hawser.local/hawser/internal/value"
)

// runLabel has the name that all runs of one Job share. Every release must find earlier runs by it.
const runLabel = "hawser.local/run"

// How long a finished Job stays, in seconds: by default for a look at what went
// wrong, and at least until its log has been read.
const (
	defaultTTL  int64 = 24 * 60 * 60
	shortestTTL int64 = 60
)

var jobOwner = engine.Owner{Manager: "hawser"}

var jobSchema = resource.NewSchema(func() *tfprotov6.Schema {
	hidden := resource.Optional("manifest_wo", tftypes.DynamicPseudoType,
		"Fields to merge over `manifest` that may be ephemeral, never reach a plan file, and are masked in the log.")
	hidden.WriteOnly = true
	return newSchema("Runs a Job to its end, shows its log, and fails if the Job does.",
		resource.Optional("manifest", tftypes.DynamicPseudoType, "The Job, written as it would be in YAML. Each run adds a random suffix to its name."),
		hidden,
		resource.Optional("cron_job", tftypes.String, "The name of a CronJob whose template to run, in place of `manifest`."),
		resource.Optional("namespace", tftypes.String, "The namespace of the CronJob, or of a manifest that names none. Defaults to `default`."),
		resource.Optional("show_logs", tftypes.Bool, "Print the containers' logs as the Job runs. Defaults to true, unless the Job uses a Secret that cannot be read to mask it."),
	)
})

// runJob is kubernetes_run_job.
type runJob struct{}

func (runJob) Schema() *resource.Schema { return jobSchema }

func (runJob) Validate(_ *resource.Call, config value.Object) error {
	written, cronJob := value.Plain(config["manifest"]), config["cron_job"]
	problems := []error{resource.ValidateShared(config)}
	switch {
	case value.IsUnknown(written) || value.IsUnknown(cronJob):
	case (written == nil) == (cronJob == nil) || cronJob == "":
		problems = append(problems, &resource.Problem{Summary: "Nothing to run, or two things", Detail: "Set either manifest, to a Job, or cron_job, to the name of a CronJob."})
	case written != nil:
		problems = append(problems, validateJob(config))
	case value.IsKnown(config["manifest_wo"]) && config["manifest_wo"] != nil:
		problems = append(problems, resource.Invalid(value.Path{"manifest_wo"}, "It goes with manifest, not with cron_job. Remove it."))
	}
	return errors.Join(problems...)
}

func validateJob(config value.Object) error {
	path := value.Path{"manifest"}
	written, isObject := value.Plain(config["manifest"]).(value.Object)
	if !isObject {
		return manifest.Validate(value.Plain(config["manifest"]), path)
	}
	job := object.Object(written)
	if value.IsKnown([]any{job["apiVersion"], job["kind"]}) && (job["apiVersion"] != "batch/v1" || job["kind"] != "Job") {
		return resource.Invalid(path, `It must be a Job, with apiVersion = "batch/v1" and kind = "Job". To run a CronJob, name it in cron_job.`)
	}
	if own, given := job.Ref().Namespace, value.Text(config["namespace"]); own != "" && given != "" && own != given {
		return resource.Invalid(value.Path{"namespace"}, "It is %q, but the manifest names %q. Keep only one.", given, own)
	}
	if value.IsUnknown(job["metadata"]) {
		return nil
	}
	_, err := manifest.Form{}.Hidden(config)
	return errors.Join(err, manifest.Validate(map[string]any(inNamespace(job, config)), path))
}

func inNamespace(job object.Object, config value.Object) object.Object {
	if object.IsEmpty(job.Get("metadata", "namespace")) {
		return job.With(object.Path{"metadata", "namespace"}, namespaceOf(config))
	}
	return job
}

// Plan has the server check a manifest that is all known.
func (runJob) Plan(call *resource.Call, config value.Object) error {
	target, err := call.TryConnect(config)
	if target == nil || config["manifest"] == nil || config["manifest_wo"] != nil || !value.IsKnown(config) {
		return err
	}
	call, cancel := call.Within(resource.DefaultPatience)
	defer cancel()
	job := asRun(jobInManifest(config))
	if forecast := target.CheckCreate(call, engine.Creation{Owner: jobOwner, Desired: job}); forecast.Invalid != nil {
		return resource.Failure("run", seriesOf(job), target, forecast.Invalid)
	}
	return nil
}

func jobInManifest(config value.Object) object.Object {
	job := inNamespace(engine.Canonical(value.Block(value.Plain(config["manifest"]))), config)
	if job.Get("spec", "ttlSecondsAfterFinished") == nil {
		job = job.With(object.Path{"spec", "ttlSecondsAfterFinished"}, defaultTTL)
	}
	return job
}

// jobOfCronJob makes a Job as `kubectl create job --from` does. As its owner,
// the CronJob removes it by its own history limits.
func jobOfCronJob(cronJob object.Object) object.Object {
	ref := cronJob.Ref()
	template := cronJob.Map("spec", "jobTemplate")
	annotations := map[string]any{"cronjob.kubernetes.io/instantiate": "manual"}
	maps.Copy(annotations, template.Map("metadata", "annotations"))
	return engine.Canonical(object.Object{
		"apiVersion": "batch/v1", "kind": "Job", "spec": template["spec"],
		"metadata": map[string]any{
			"name": ref.Name, "namespace": ref.Namespace, "labels": template.Get("metadata", "labels"), "annotations": annotations,
			"ownerReferences": []any{map[string]any{"apiVersion": ref.APIVersion, "kind": ref.Kind, "name": ref.Name, "uid": cronJob.UID(), "controller": true}},
		},
	})
}

// asRun gives a Job a name of its own, and marks it as one of a series.
func asRun(job object.Object) object.Object {
	const longestStem = 57 // A Job's name is a label's value, of at most 63 characters.
	stem := job.Ref().Name
	if stem == "" {
		stem = job.Text("metadata", "generateName")
	}
	stem = strings.TrimRight(stem[:min(len(stem), longestStem)], "-.")
	if ttl, set := job.Int("spec", "ttlSecondsAfterFinished"); set {
		job = job.With(object.Path{"spec", "ttlSecondsAfterFinished"}, max(ttl, shortestTTL))
	}
	return job.With(object.Path{"metadata", "name"}, engine.GenerateName(stem+"-")).With(object.Path{"metadata", "labels", runLabel}, stem)
}

// seriesOf names a Job without the suffix of one run.
func seriesOf(job object.Object) object.Ref {
	ref := job.Ref()
	ref.Name = job.Text("metadata", "labels", runLabel)
	return ref
}

// isOver reports whether a Job will start no more pods.
func isOver(job object.Object) bool {
	return readiness.Of(job).State != readiness.Progressing
}
