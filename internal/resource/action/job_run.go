package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/resource/manifest"
	"hawser.local/hawser/internal/value"
)

// tidyTime bounds the look at a Job that was given up on. The action's own time may be over.
const tidyTime = 10 * time.Second

func (runJob) Invoke(call *resource.Call, config value.Object, progress func(string)) error {
	in, cancel, err := begin(call, config, progress)
	if err != nil {
		return err
	}
	defer cancel()
	job, cronJob, err := in.jobToRun()
	if err != nil {
		return err
	}
	hidden, err := manifest.Form{}.Hidden(config)
	if err != nil {
		return err
	}
	resource.Conceal(job.Ref(), hidden)
	if isOver(job.Overlay(hidden)) {
		return in.refuse("run", seriesOf(job), "It is suspended, so it would never start. Remove spec.suspend.")
	}
	if err := in.awaitEarlierRuns(job, cronJob); err != nil {
		return err
	}
	unread := in.target.ConcealInputs(in, job.Ref().Namespace, job.Overlay(hidden).Map("spec", "template", "spec"))
	result, err := in.target.Create(in, engine.Creation{Owner: jobOwner, Desired: job, Hidden: hidden, Patience: resource.DefaultPatience})
	if err != nil {
		return resource.Failure("run", seriesOf(job), in.target, err)
	}
	in.ServerWarnings(seriesOf(job), result.Warnings)
	in.say("Started %s on %s", result.Object.Ref(), in.target)
	return in.see(result.Object, in.showsLogs(unread))
}

// showsLogs keeps back a log that cannot be masked, unless the user asked for it.
func (in *invocation) showsLogs(unreadSecret string) bool {
	if unreadSecret != "" && in.config["show_logs"] == nil {
		in.say("Its log is not shown, since it may quote the Secret %q, which could not be read. To show it anyway, set show_logs = true", unreadSecret)
		return false
	}
	return in.config["show_logs"] != false
}

func (in *invocation) jobToRun() (job, cronJob object.Object, err error) {
	if name := value.Text(in.config["cron_job"]); name == "" {
		job = jobInManifest(in.config)
	} else if cronJob, err = in.find("run", object.Ref{APIVersion: "batch/v1", Kind: "CronJob", Namespace: namespaceOf(in.config), Name: name}); err == nil {
		job = jobOfCronJob(cronJob)
	} else {
		return nil, nil, err
	}
	return asRun(resource.WithDefaults(job, in.Defaults)), cronJob, nil
}

// awaitEarlierRuns keeps a migration from running beside one that an
// interrupted apply left behind, or that a CronJob which forbids that has started.
func (in *invocation) awaitEarlierRuns(job, cronJob object.Object) error {
	series := seriesOf(job)
	selection := engine.Selection{APIVersion: series.APIVersion, Kind: series.Kind, Namespace: series.Namespace, Labels: runLabel + "=" + series.Name}
	var scheduled []object.Object
	if cronJob.Text("spec", "concurrencyPolicy") == "Forbid" {
		scheduled, selection.Labels = cronJob.Items("status", "active"), ""
	}
	for earlier, err := range in.target.List(in, selection) {
		if err != nil {
			return resource.Failure("look for earlier runs of", series, in.target, err)
		}
		isScheduled := slices.ContainsFunc(scheduled, func(active object.Object) bool { return active.Text("uid") == earlier.UID() })
		if seriesOf(earlier) != series && !isScheduled || isOver(earlier) {
			continue
		}
		in.say("An earlier run, %s, has not finished", earlier.Ref())
		if _, err := in.wait(earlier); err != nil && !in.hasEnded(earlier) {
			return in.refuse("run", series, fmt.Sprintf("An earlier run, %s, has not finished, and the two must not overlap.\n\n"+
				"Apply again when it has, or stop it: %s", earlier.Ref(), deleteCommand(earlier.Ref())))
		}
	}
	return nil
}

func (in *invocation) hasEnded(job object.Object) bool {
	now, err := in.target.Get(in, job.Ref())
	return err == nil && (now.UID() != job.UID() || isOver(now))
}

// see sees a Job through to its end.
func (in *invocation) see(job object.Object, withLogs bool) error {
	start, stopLogs := time.Now(), func() {}
	if withLogs {
		stopLogs = in.target.FollowLogs(in, job, in.progress)
	}
	last, err := in.wait(job)
	stopLogs()
	if err == nil && last.Get("spec", "suspend") == true {
		return in.refuse("run", job.Ref(), "It was suspended before it had finished. Resume or delete it, and apply again.")
	}
	if err == nil {
		in.say("%s completed in %s", job.Ref(), since(start))
		return nil
	}
	problem := resource.WaitFailure(job.Ref(), in.target, err, "")
	if !isOver(last) {
		problem.Detail += "\n\n" + in.abandon(job)
	}
	return problem
}

// abandon deletes an unfinished Job that has done nothing, so that it cannot
// start when nobody is looking. One that has begun is not cut short. It says which.
func (in *invocation) abandon(job object.Object) string {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(in), tidyTime)
	defer cancel()
	left := "The Job is left running, and the next run will wait for it. To stop it: " + deleteCommand(job.Ref())
	for pod, err := range in.target.JobPods(ctx, job) {
		if err != nil || engine.HasRun(pod) {
			return left
		}
	}
	err := in.target.Delete(ctx, engine.Deletion{Ref: job.Ref(), UID: job.UID(), Propagation: "Background"})
	if _, slow := errors.AsType[*engine.WaitError](err); err != nil && !slow {
		return left
	}
	return "None of its containers had started, so the Job was deleted."
}

func deleteCommand(job object.Ref) string {
	return fmt.Sprintf("kubectl delete job --namespace %s %s", job.Namespace, job.Name)
}
