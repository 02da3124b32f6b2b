package engine

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/readiness"
	"hawser.local/hawser/internal/testcluster"
)

// workload spells an apps/v1 object. Each extra is YAML that ends in a comma.
func workload(kind, image, specExtra, podExtra string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: web, namespace: $ns}, spec: {%s selector: {matchLabels: {app: web}},
		template: {metadata: {labels: {app: web}}, spec: {%s containers: [{name: web, image: %q}]}}}}`, kind, specExtra, podExtra, image)
}

func aJob(image, specExtra string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: run, namespace: $ns},
		spec: {%s template: {spec: {restartPolicy: Never, containers: [{name: run, image: %q}]}}}}`, specExtra, image)
}

func (s *scene) ready(live object.Object) object.Object {
	s.Helper()
	live, err := s.engine.Wait(s.ample(), live, untilReady)
	s.must(err)
	return live
}

func (s *scene) startWait(live object.Object, goal readiness.Goal) func() error {
	ctx := s.ample()
	return s.start(func() error {
		_, err := s.engine.Wait(ctx, live, goal)
		return err
	})
}

// troubledPod waits for a pod whose container is not starting.
func (s *scene) troubledPod() (found object.Object) {
	s.eventually("a pod in trouble", func() bool {
		pods, err := admin.List(s.Context(), "v1", "Pod", s.ns)
		s.must(err)
		for _, pod := range pods {
			if _, troubled := readiness.PodTrouble(pod); troubled {
				found = pod.With(object.Path{"apiVersion"}, "v1").With(object.Path{"kind"}, "Pod")
			}
		}
		return found != nil
	})
	return found
}

// warn writes an event, as the kubelet would.
func (s *scene) warn(pod object.Object, reason, message string) {
	s.put(fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: warning, namespace: $ns}, type: Warning, reason: %s, message: %q,
		involvedObject: {kind: Pod, namespace: $ns, name: %s, uid: %s}}`, reason, message, pod.Ref().Name, pod.UID()))
}

func TestReadyObjectCostsNoRequest(t *testing.T) {
	s := newScene(t)
	s.ready(s.put("{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: $ns}}"))
	if requests := s.proxy.Requests(); len(requests) > 0 {
		t.Errorf("sent %v", requests)
	}
}

func TestUpdateWaitsForItsGeneration(t *testing.T) {
	for name, c := range map[string]struct {
		kind, spec, counter string
		updated             int64
	}{
		"deployment": {"Deployment", "replicas: 2,", "updatedReplicas", 2},
		"daemon set": {"DaemonSet", "", "updatedNumberScheduled", 1},
		"stateful":   {"StatefulSet", "replicas: 2,", "updatedReplicas", 2},
		"on delete":  {"StatefulSet", "replicas: 2, updateStrategy: {type: OnDelete},", "updatedReplicas", 0},
		"partition":  {"StatefulSet", "replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}},", "updatedReplicas", 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.confine()
			s.ready(s.put(workload(c.kind, "app:1", c.spec, "")))
			live := s.ready(s.put(workload(c.kind, "app:2", c.spec, "")))
			observed, _ := live.Int("status", "observedGeneration")
			if updated, _ := live.Int("status", c.counter); observed != 2 || updated != c.updated {
				t.Errorf("returned at %v", live["status"])
			}
		})
	}
}

func TestMissingImageFailsEarlyAndAgainUntilItIsFixed(t *testing.T) {
	s := newScene(t)
	s.confine()
	s.ready(s.put(workload("Deployment", "app:1", "replicas: 3,", "")))
	broken := workload("Deployment", testcluster.ImageMissing, "replicas: 3,", "")
	result := s.startWait(s.put(broken), untilReady)
	pod := s.troubledPod()
	s.warn(pod, "Failed", `Failed to pull image "test.invalid/missing": rpc error: code = NotFound`)
	want := "Deployment $ns/web did not roll out\n\n0 of 3 new pods are ready, and 3 old pods remain. " +
		"Pod " + pod.Ref().Name + `, container "web": ImagePullBackOff: image "test.invalid/missing" was not found.`
	s.wantWaitError(result(), false, want)
	s.wantWaitError(s.startWait(s.put(broken), untilReady)(), false, want)

	// The broken pod outlasts the first inspections, and is not held against the fix.
	s.ready(s.put(workload("Deployment", testcluster.ImageSlow, "replicas: 1,", "")))
}

func TestCrashLoopShowsTheLog(t *testing.T) {
	for _, kind := range []string{"Deployment", "DaemonSet", "StatefulSet"} {
		t.Run(kind, func(t *testing.T) {
			s := newScene(t)
			err := s.startWait(s.put(workload(kind, testcluster.ImageCrash, "", "")), untilReady)()
			s.wantWaitError(err, false, "CrashLoopBackOff after 5 restarts: exited with code 1.",
				"The log of container \"web\" ends:\n  "+testcluster.ContainerLog)
		})
	}
}

func TestCrashLoopFromBeforeTheWaitGetsAnotherTry(t *testing.T) {
	s := newScene(t)
	live := s.put(workload("ReplicaSet", testcluster.ImageCrash, "", ""))
	pod := s.troubledPod()
	in := newInspector(&waiter{engine: s.engine, last: live, began: time.Now().Add(time.Hour)})
	if in.doomedPod(s.ample(), live) != nil {
		t.Fatal("gave up before the container was tried again")
	}
	s.patch(pod, "status", "status: {containerStatuses: [{name: web, image: "+testcluster.ImageCrash+", restartCount: 6, state: {waiting: {reason: CrashLoopBackOff}}}]}")
	if in.doomedPod(s.ample(), live) == nil {
		t.Error("did not give up after another crash")
	}
}

func TestWhatMayYetComeIsWaitedForAndThenExplained(t *testing.T) {
	for name, c := range map[string]struct{ kind, pod, want string }{
		"node":               {"Deployment", "nodeSelector: {gpu: big},", "not scheduled: Unschedulable: 0/1 nodes are available"},
		"account":            {"Deployment", "serviceAccountName: absent,", `serviceaccount "absent" not found`},
		"account, by events": {"StatefulSet", "serviceAccountName: absent,", "Recent events:\n  FailedCreate: "},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			live, err := s.engine.Wait(s.within(5*time.Second), s.put(workload(c.kind, "app:1", "", c.pod)), untilReady)
			s.wantWaitError(err, true, "0 of 1 ", c.want)
			if live.UID() == "" {
				t.Error("the object was not returned")
			}
		})
	}
}

func TestFullQuotaIsExplained(t *testing.T) {
	s := newScene(t)
	s.ready(s.put("{apiVersion: v1, kind: ResourceQuota, metadata: {name: none, namespace: $ns}, spec: {hard: {pods: 0}}}"))
	_, err := s.engine.Wait(s.within(3*time.Second), s.put(workload("Deployment", "app:1", "", "")), untilReady)
	s.wantWaitError(err, true, "FailedCreate", "quota: none")
}

func TestMissingConfigMapIsExplained(t *testing.T) {
	s := newScene(t)
	live := s.put(workload("StatefulSet", "app:1", "", "nodeName: elsewhere,"))
	var pod object.Object
	s.eventually("a pod", func() bool {
		pod, _ = admin.Get(s.Context(), object.Ref{APIVersion: "v1", Kind: "Pod", Namespace: s.ns, Name: "web-0"})
		return pod != nil
	})
	s.warn(pod, "FailedMount", `configmap "settings" not found`)
	_, err := s.engine.Wait(s.within(2*time.Second), live, untilReady)
	s.wantWaitError(err, true, "Pod web-0: its phase is Pending, not Running.\n\nRecent events:\n  FailedMount: configmap \"settings\" not found")
}

func TestPausedDeploymentDoesNotHang(t *testing.T) {
	s := newScene(t)
	s.ready(s.put(workload("Deployment", "app:1", "", "")))
	if live := s.ready(s.put(workload("Deployment", "app:2", "paused: true,", ""))); live.Get("status", "updatedReplicas") != nil {
		t.Errorf("returned at %v", live["status"])
	}
}

func TestProgressDeadline(t *testing.T) {
	s := newScene(t)
	live, err := s.engine.Wait(s.ample(), s.put(workload("Deployment", "app:1", "progressDeadlineSeconds: 2,", "schedulingGates: [{name: a.io/b}],")), untilReady)
	s.wantWaitError(err, false, "no progress for 2s (ProgressDeadlineExceeded)", "SchedulingGated")

	// The next wait does not take the old condition as its answer.
	_, err = s.engine.Wait(s.within(500*time.Millisecond), live, untilReady)
	s.wantWaitError(err, true, "ProgressDeadlineExceeded")
	s.ready(s.put(workload("Deployment", "app:2", "progressDeadlineSeconds: 60,", "")))
}

func TestJobs(t *testing.T) {
	t.Run("removed by its TTL", func(t *testing.T) {
		s := newScene(t)
		created := s.put(aJob("app:1", "ttlSecondsAfterFinished: 0,"))
		s.eventually("the Job is gone", func() bool {
			_, err := admin.Get(s.Context(), created.Ref())
			return objectNotFound(err)
		})
		s.ready(created)
	})
	t.Run("deleted unfinished", func(t *testing.T) {
		s := newScene(t)
		created := s.put(aJob(testcluster.ImageEndless, ""))
		result := s.startWait(created, untilReady)
		s.must(admin.Delete(s.Context(), created.Ref()))
		s.put(aJob("app:1", "")) // A namesake's success is not ours.
		s.wantWaitError(result(), false, "Job $ns/run did not complete\n\nIt was deleted during the wait.")
	})
	t.Run("failed", func(t *testing.T) {
		s := newScene(t)
		err := s.startWait(s.put(aJob(testcluster.ImageFail, "backoffLimit: 0,")), untilReady)()
		s.wantWaitError(err, false, "It failed: BackoffLimitExceeded", "exited with code 1", testcluster.ContainerLog)
	})
}

func TestClaims(t *testing.T) {
	claim := func(s *scene, mode string) object.Object {
		s.put("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: $ns}, provisioner: example.com/disk, volumeBindingMode: " + mode + "}")
		return s.put(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: $ns},
			spec: {storageClassName: $ns, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`)
	}
	t.Run("waits for its pod", func(t *testing.T) {
		s := newScene(t)
		s.ready(claim(s, "WaitForFirstConsumer"))
	})
	t.Run("of a class that may not be read", func(t *testing.T) {
		s := newScene(t)
		s.confine()
		s.ready(claim(s, "WaitForFirstConsumer"))
	})
	t.Run("with no provisioner", func(t *testing.T) {
		s := newScene(t)
		_, err := s.engine.Wait(s.within(3*time.Second), claim(s, "Immediate"), untilReady)
		s.wantWaitError(err, true, "was not bound", "Its phase is Pending, not Bound.", "example.com/disk")
	})
}

func TestCustomResources(t *testing.T) {
	for _, confined := range []bool{false, true} {
		t.Run(fmt.Sprint("confined=", confined), func(t *testing.T) {
			t.Parallel()
			begin := func(t *testing.T, version string) (*scene, object.Object) {
				s := newScene(t)
				if s.widgets(version); confined {
					s.confine()
				}
				return s, s.put(aWidget)
			}
			t.Run("never has a status", func(t *testing.T) {
				s, widget := begin(t, plainVersion)
				s.ready(widget)
			})
			t.Run("has one later", func(t *testing.T) {
				s, widget := begin(t, statusVersion)
				s.eventually("the kind is known to report", func() bool {
					promised, ok := s.engine.promisesStatus(s.ample(), widget.Ref())
					return promised && ok
				})
				_, err := s.engine.Wait(s.within(time.Second), widget, untilReady)
				s.wantWaitError(err, true, "No controller has given it a status.")

				s.patch(widget, "status", `status: {observedGeneration: 1, conditions: [{type: Ready, status: "True"}]}`)
				widget = s.patch(widget, "", "spec: {size: 2}")
				_, err = s.engine.Wait(s.within(time.Second), widget, untilReady)
				s.wantWaitError(err, true, "Its controller has not yet seen generation 2.")

				s.patch(widget, "status", "status: {observedGeneration: 2}")
				s.ready(widget)
			})
		})
	}
}

func TestWaitForKindObjectAndField(t *testing.T) {
	s := newScene(t)
	ref := object.Ref{APIVersion: s.ns + ".example.com/v1", Kind: "Widget", Namespace: s.ns, Name: "w"}
	_, err := s.engine.WaitFor(s.within(time.Second), ref, readiness.Goal{})
	s.wantWaitError(err, true, "Widget $ns/w did not appear", `does not serve the kind "Widget"`)

	address, err := readiness.NewFieldMatch("status.address", "*")
	s.must(err)
	var live object.Object
	ctx := s.ample()
	result := s.start(func() (err error) {
		live, err = s.engine.WaitFor(ctx, ref, readiness.Goal{Fields: []readiness.FieldMatch{address}})
		return err
	})
	s.widgets(statusVersion)
	s.put(aWidget)
	s.awaitWatch()
	s.must(admin.Delete(s.Context(), ref))
	s.patch(s.put(aWidget), "status", "status: {address: here}")
	s.must(result())
	if live.Text("status", "address") != "here" {
		t.Errorf("got %v", live)
	}
}

func TestInterruptReturnsTheObject(t *testing.T) {
	s := newScene(t)
	created := s.put(aJob(testcluster.ImageEndless, ""))
	ctx, cancel := context.WithCancel(s.ample())
	var live object.Object
	result := s.start(func() (err error) {
		live, err = s.engine.Wait(ctx, created, untilReady)
		return err
	})
	s.awaitWatch()
	cancel()
	if err := result(); !errors.Is(err, context.Canceled) || live.UID() != created.UID() {
		t.Errorf("got %v, %v", live, err)
	}
}
