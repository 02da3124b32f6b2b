package readiness

import "testing"

func TestPodTrouble(t *testing.T) {
	container := func(fields string) string {
		return "containerStatuses: [{name: web, image: 'nginx:1.999', " + fields + "}]"
	}
	const looping = "state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled}}"
	for status, want := range map[string]Trouble{
		container("state: {waiting: {reason: ContainerCreating}}"): {},
		container("state: {terminated: {exitCode: 0}}"):            {},

		`conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: no room}]`: {
			Reason: "not scheduled: Unschedulable: no room"},
		container("state: {waiting: {reason: ErrImagePull, message: 'rpc error: code = NotFound desc = x'}}"): {
			Container: "web", Reason: `ErrImagePull: image "nginx:1.999" was not found`, Pulling: true, Certain: true},
		container("state: {waiting: {reason: ImagePullBackOff, message: 401 Unauthorized}}"): {
			Container: "web", Reason: "ImagePullBackOff: 401 Unauthorized", Pulling: true},
		container(`state: {waiting: {reason: CreateContainerConfigError, message: 'configmap "a" not found'}}`): {
			Container: "web", Reason: `CreateContainerConfigError: configmap "a" not found`},
		container("restartCount: 2, " + looping): {
			Container: "web", Reason: "CrashLoopBackOff after 2 restarts: exited with code 137 (OOMKilled)", Crashed: true, Restarted: true, Restarts: 2},
		container("restartCount: 5, " + looping): {
			Container: "web", Reason: "CrashLoopBackOff after 5 restarts: exited with code 137 (OOMKilled)", Crashed: true, Restarted: true, Restarts: 5, Certain: true},
		container("state: {terminated: {exitCode: 1, reason: Error, message: private}}"): {
			Container: "web", Reason: "exited with code 1", Crashed: true},
		"containerStatuses: [{name: a, state: {waiting: {reason: ErrImagePull}}}, {name: b, state: {waiting: {reason: InvalidImageName}}}]": {
			Container: "b", Reason: "InvalidImageName", Certain: true},
	} {
		got, found := PodTrouble(parse(t, "status: {"+status+"}"))
		if got != want || found != (want != Trouble{}) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", status, got, want)
		}
	}
}
