package engine

import (
	"context"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/redact"
)

const (
	logPause = time.Second
	// logBytes bounds one read. The kubelet starts a new file at 10 MiB.
	logBytes = 16 << 20
)

// FollowLogs reports each line that the containers of a Job print, redacted,
// until stop is called. That waits for the lines printed so far.
//
// It asks again and again for what is new, rather than hold a stream for each
// container, so that a cut connection or a restart loses and repeats nothing.
func (e *Engine) FollowLogs(ctx context.Context, job object.Object, report func(line string)) (stop func()) {
	f := &logFollower{engine: e, job: job, report: report, cursors: map[string]*logCursor{}}
	following, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for cluster.Sleep(following, logPause) {
			f.poll(following)
		}
	}()
	return func() {
		cancel()
		<-done
		last, cancel := explaining(ctx)
		defer cancel()
		f.poll(last)
		if f.fault != nil {
			report("Not all of the log could be read: " + f.fault.Error())
		}
	}
}

type logFollower struct {
	engine  *Engine
	job     object.Object
	report  func(string)
	cursors map[string]*logCursor // By pod and container.
	// fault is why the last poll missed something.
	fault error
}

// logCursor is how far one container's log has been reported.
type logCursor struct {
	at time.Time
	// seen counts the reported lines that have exactly that time.
	seen     int
	restarts int64
	ended    bool
}

func (f *logFollower) poll(ctx context.Context) {
	f.fault = nil
	for pod, err := range f.engine.JobPods(ctx, f.job) {
		if err != nil {
			f.fault = err
			return
		}
		for _, status := range containerStatuses(pod) {
			if err := f.container(ctx, pod, status); err != nil && !apierrors.IsNotFound(err) {
				f.fault = err
			}
		}
	}
}

func (f *logFollower) container(ctx context.Context, pod, status object.Object) error {
	name := pod.Ref().Name + "/" + status.Text("name")
	if f.cursors[name] == nil {
		f.cursors[name] = &logCursor{}
	}
	cursor := f.cursors[name]
	report := func(line string) { f.report(name + ": " + line) }
	terminated := status.Get("state", "terminated") != nil
	if restarts, _ := status.Int("restartCount"); restarts > cursor.restarts {
		if text, err := f.read(ctx, pod, status, cursor.at, true); err == nil {
			cursor.advance(text+"\n", report)
		}
		cursor.restarts, cursor.ended = restarts, false
	}
	if cursor.ended || !hasStarted(status) {
		return nil
	}
	text, err := f.read(ctx, pod, status, cursor.at, false)
	if err != nil {
		return err
	}
	if terminated && len(text) < logBytes {
		text, cursor.ended = text+"\n", true
	}
	cursor.advance(text, report)
	return nil
}

func (f *logFollower) read(ctx context.Context, pod, status object.Object, since time.Time, previous bool) (string, error) {
	resource, err := f.engine.Resolve(ctx, pod.Ref())
	if err != nil {
		return "", err
	}
	query := url.Values{
		"container": {status.Text("name")}, "timestamps": {"true"},
		"previous": {strconv.FormatBool(previous)}, "limitBytes": {strconv.Itoa(logBytes)},
	}
	if !since.IsZero() {
		query.Set("sinceTime", since.UTC().Format(time.RFC3339))
	}
	response, err := f.engine.client.Do(ctx, cluster.Request{
		Resource: resource, Namespace: pod.Ref().Namespace, Name: pod.Ref().Name, Subresource: "log", Accept: "*/*", Impatient: true, Query: query,
	})
	return string(response.Body), err
}

// advance reports the whole lines that are new. The server goes back to the
// start of a second, so the text begins with some that are not.
func (c *logCursor) advance(text string, report func(string)) {
	var fresh strings.Builder
	from, repeats := c.at, c.seen
	for line := range strings.Lines(text) {
		stamp, message, _ := strings.Cut(line, " ")
		at, err := time.Parse(time.RFC3339Nano, stamp)
		// Once past the old lines, all count: stdout and stderr may be a little out of order.
		old := fresh.Len() == 0 && (at.Before(from) || at.Equal(from) && repeats > 0)
		if at.Equal(from) {
			repeats--
		}
		if err != nil || old || !strings.HasSuffix(line, "\n") {
			continue
		}
		if at.After(c.at) {
			c.at, c.seen = at, 0
		}
		if at.Equal(c.at) {
			c.seen++
		}
		fresh.WriteString(message)
	}
	// Secrets are masked before the text is cut into lines, which could split one.
	for line := range strings.Lines(redact.Text(fresh.String())) {
		report(fmt.Sprintf("%.4000s", strings.TrimRightFunc(printable(line), unicode.IsSpace)))
	}
}

// JobPods yields the pods of a Job.
func (e *Engine) JobPods(ctx context.Context, job object.Object) iter.Seq2[object.Object, error] {
	return func(yield func(object.Object, error) bool) {
		selector, _ := readiness.PodSelector(job)
		for pod, err := range e.List(ctx, Selection{APIVersion: "v1", Kind: "Pod", Namespace: job.Ref().Namespace, Labels: selector}) {
			if (err != nil || controllerOf(pod) == job.UID()) && !yield(pod, err) {
				return
			}
		}
	}
}

// HasRun reports whether any container of a pod has ever started.
func HasRun(pod object.Object) bool {
	return slices.ContainsFunc(containerStatuses(pod), func(status object.Object) bool {
		return hasStarted(status) || status.Get("lastState", "terminated") != nil
	})
}

func containerStatuses(pod object.Object) []object.Object {
	return slices.Concat(pod.Items("status", "initContainerStatuses"), pod.Items("status", "containerStatuses"))
}

func hasStarted(status object.Object) bool {
	return status.Get("state", "running") != nil || status.Get("state", "terminated") != nil
}
