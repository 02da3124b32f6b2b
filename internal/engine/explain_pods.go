package engine

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
)

// troubledPod is a pod that is not ready.
type troubledPod struct {
	readiness.Trouble
	pod object.Object
	// current is set if it is known to come from the latest template. An
	// older pod's trouble may be just what the rollout is there to cure.
	current bool
}

func (p *troubledPod) String() string {
	text := "Pod " + p.pod.Ref().Name
	if p.Container != "" {
		text += fmt.Sprintf(", container %q", p.Container)
	}
	if p.Reason == "" {
		return text + ": " + readiness.Of(p.pod).Reason
	}
	return text + ": " + p.Reason
}

// likeliestCulprit picks the pod that best explains why a workload is not ready.
func (e *Engine) likeliestCulprit(ctx context.Context, live object.Object) *troubledPod {
	pods := e.troubledPods(ctx, live)
	for _, test := range []func(troubledPod) bool{
		func(p troubledPod) bool { return p.current && p.Certain },
		func(p troubledPod) bool { return p.current && p.Reason != "" },
		func(p troubledPod) bool { return p.current && p.pod.UID() != live.UID() },
		func(p troubledPod) bool { return p.Reason != "" },
	} {
		if i := slices.IndexFunc(pods, test); i >= 0 {
			return &pods[i]
		}
	}
	return nil
}

// troubledPods returns a workload's pods that are not ready, the newest first.
func (e *Engine) troubledPods(ctx context.Context, live object.Object) []troubledPod {
	pods := []object.Object{live}
	if live.Ref().GroupKind() != "Pod" {
		pods = e.selected(ctx, live, "v1", "Pod")
	}
	pods = slices.DeleteFunc(pods, func(pod object.Object) bool {
		return readiness.Deleting(pod) || readiness.Of(pod).State == readiness.Ready
	})
	if len(pods) == 0 {
		return nil
	}
	slices.SortStableFunc(pods, func(a, b object.Object) int {
		return strings.Compare(b.Text("metadata", "creationTimestamp"), a.Text("metadata", "creationTimestamp"))
	})
	owners := e.podOwners(ctx, live)
	var troubled []troubledPod
	askedEvents := false
	for _, pod := range pods {
		ownerIsCurrent, ours := owners[controllerOf(pod)]
		if pod.UID() == live.UID() {
			ownerIsCurrent, ours = true, true
		}
		if !ours {
			continue
		}
		p := troubledPod{pod: pod, current: ownerIsCurrent && readiness.HasLatestTemplate(live, pod)}
		p.Trouble, _ = readiness.PodTrouble(pod)
		if p.Pulling && !p.Certain && p.current && !askedEvents {
			// One pod speaks for the rest, as they have the same images.
			p.Trouble, _ = readiness.PodTrouble(pod, e.events(ctx, pod)...)
			askedEvents = true
		}
		troubled = append(troubled, p)
	}
	return troubled
}

// selected lists the objects of a kind that match a workload's selector.
func (e *Engine) selected(ctx context.Context, workload object.Object, apiVersion, kind string) []object.Object {
	selector, ok := readiness.PodSelector(workload)
	if !ok {
		return nil
	}
	in := object.Ref{APIVersion: apiVersion, Kind: kind, Namespace: workload.Ref().Namespace}
	return e.firstPage(ctx, in, url.Values{"labelSelector": {selector}})
}

// podOwners maps the uid of each controller of a workload's pods to whether it
// makes pods from the latest template.
func (e *Engine) podOwners(ctx context.Context, workload object.Object) map[string]bool {
	if workload.Ref().Kind != "Deployment" {
		return map[string]bool{workload.UID(): true}
	}
	owners := map[string]bool{}
	for _, set := range e.selected(ctx, workload, "apps/v1", "ReplicaSet") {
		if controllerOf(set) == workload.UID() {
			// The revision cannot tell: it stays that of the old set while that is scaled or emptied.
			owners[set.UID()] = equal(readiness.Template(set), readiness.Template(workload))
		}
	}
	return owners
}

func controllerOf(o object.Object) string {
	for _, owner := range o.Items("metadata", "ownerReferences") {
		if owner.Get("controller") == true {
			return owner.Text("uid")
		}
	}
	return ""
}
