package engine

import (
	"context"
	"time"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/redact"
)

// The pauses between inspections. A healthy rollout is often over before the first.
const (
	firstInspection   = time.Second
	longestInspection = 5 * time.Second
)

// claimTime is how long a lenient wait gives a controller to show itself.
const claimTime = 10 * time.Second

// inspector looks now and then at what an object's own status does not show:
// its pods, its storage class, its definition. It works beside the wait, so
// that a slow answer never delays the news that the object is ready.
type inspector struct {
	engine   *Engine
	began    time.Time
	due      *time.Timer
	pause    time.Duration
	findings chan finding
	// restarts holds the first count seen for each container of an older pod.
	restarts map[[2]string]int64
}

// finding is the result of one inspection.
type finding struct {
	subject object.Object
	excused bool         // The kind's own rule does not apply to it.
	doomed  *troubledPod // Keeps it from ever being ready.
}

// about reports whether the finding still concerns the object's spec.
func (f finding) about(live object.Object) bool {
	return f.subject.Get("metadata", "generation") == live.Get("metadata", "generation")
}

func newInspector(w *waiter) *inspector {
	pause := firstInspection
	if readiness.AwaitsVolume(w.last) || readiness.AwaitsStatus(w.last) {
		pause = 0
	}
	return &inspector{
		engine: w.engine, began: w.began, due: time.NewTimer(pause), pause: pause,
		findings: make(chan finding, 1), restarts: map[[2]string]int64{},
	}
}

func (in *inspector) schedule() {
	in.pause = min(max(in.pause*3/2, firstPoll), longestInspection)
	in.due.Reset(in.pause)
}

func (in *inspector) inspect(ctx context.Context, live object.Object, goal readiness.Goal) {
	found := finding{subject: live}
	switch kind := live.Ref().GroupKind(); {
	case goal.Lenient && readiness.Unclaimed(live) && time.Since(in.began) >= claimTime:
		redact.Log().Warn("not waiting, since no controller has claimed it", "object", live.Ref().String())
		found.excused = true
	case goal.Ready && readiness.AwaitsVolume(live):
		found.excused = in.engine.awaitsConsumer(ctx, live)
	case goal.Ready && readiness.AwaitsStatus(live):
		found.excused = in.engine.neverGetsStatus(ctx, live.Ref())
	case goal.Ready || kind == "Pod" || kind == "Job.batch":
		found.doomed = in.doomedPod(ctx, live)
	}
	in.findings <- found
}

func (in *inspector) doomedPod(ctx context.Context, live object.Object) *troubledPod {
	for _, p := range in.engine.troubledPods(ctx, live) {
		// A Job has its own limit on crashes.
		if p.Crashed && (in.inherited(p) || live.Ref().Kind == "Job") {
			continue
		}
		if p.current && p.Certain {
			return &p
		}
	}
	return nil
}

// inherited reports a pod that was crashing before the wait and has not been
// tried since. This very run may have supplied what it lacked.
func (in *inspector) inherited(p troubledPod) bool {
	const clockSkew = 30 * time.Second
	created, _ := time.Parse(time.RFC3339, p.pod.Text("metadata", "creationTimestamp"))
	if created.After(in.began.Add(-clockSkew)) {
		return false
	}
	key := [2]string{p.pod.UID(), p.Container}
	if _, seen := in.restarts[key]; !seen {
		in.restarts[key] = p.Restarts
	}
	return p.Restarts == in.restarts[key]
}
