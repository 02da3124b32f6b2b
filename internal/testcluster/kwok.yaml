# What the simulated node does. node.go describes the special images.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: node-ready}
spec:
  resourceRef: {apiGroup: v1, kind: Node}
  selector:
    matchExpressions:
      - {key: .status.conditions, operator: DoesNotExist}
  next:
    statusTemplate: |
      conditions:
        - {type: Ready, status: "True", reason: KubeletReady, lastTransitionTime: "{{ Now }}"}
---
# Starts a pod, and starts it again when an image is changed in place.
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: pod-start}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions:
      - {key: .metadata.deletionTimestamp, operator: DoesNotExist}
      - {key: .status.phase, operator: In, values: [Pending, Running]}
      - key: '[.spec.containers[].image] == [.status.containerStatuses[]?.image] | tostring'
        operator: In
        values: ["false"]
  delay:
    durationMilliseconds: 0
    durationFrom:
      expressionFrom: 'if any(.spec.containers[].image; startswith("test.invalid/slow")) then "3s" else "0s" end'
  next:
    statusTemplate: |
      {{ $phase := "Running" }}
      {{ $ready := "True" }}
      containerStatuses:
      {{ range .spec.containers }}
        - name: {{ Quote .name }}
          image: {{ Quote .image }}
        {{ if hasPrefix "test.invalid/missing" .image }}
          {{ $phase = "Pending" }}{{ $ready = "False" }}
          state:
            waiting:
              reason: ImagePullBackOff
              message: {{ printf "Back-off pulling image %q" .image | Quote }}
        {{ else if hasPrefix "test.invalid/crash" .image }}
          {{ $ready = "False" }}
          restartCount: 5
          state:
            waiting:
              reason: CrashLoopBackOff
              message: back-off 2m40s restarting failed container={{ .name }}
          lastState:
            terminated: {exitCode: 1, reason: Error, finishedAt: "{{ Now }}"}
        {{ else if hasPrefix "test.invalid/fail" .image }}
          {{ $phase = "Failed" }}{{ $ready = "False" }}
          state:
            terminated: {exitCode: 1, reason: Error, finishedAt: "{{ Now }}"}
        {{ else }}
          ready: true
          started: true
          state:
            running: {startedAt: "{{ Now }}"}
        {{ end }}
      {{ end }}
      conditions:
        - {type: Initialized, status: "True", lastTransitionTime: "{{ Now }}"}
        - {type: ContainersReady, status: "{{ $ready }}", lastTransitionTime: "{{ Now }}"}
        - {type: Ready, status: "{{ $ready }}", lastTransitionTime: "{{ Now }}"}
      phase: {{ $phase }}
      {{ if not .status.podIP }}
      startTime: "{{ Now }}"
      hostIP: "{{ NodeIP }}"
      podIP: "{{ PodIP }}"
      {{ end }}
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: job-pod-succeed}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions:
      - {key: .metadata.deletionTimestamp, operator: DoesNotExist}
      - {key: '.metadata.ownerReferences[]?.kind', operator: In, values: [Job]}
      - {key: '.status.conditions[]? | select(.type == "Ready") | .status', operator: In, values: ["True"]}
      - {key: '.spec.containers[].image | split(":")[0]', operator: NotIn, values: [test.invalid/endless]}
  next:
    statusTemplate: |
      phase: Succeeded
      conditions:
        - {type: ContainersReady, status: "False", reason: PodCompleted}
        - {type: Ready, status: "False", reason: PodCompleted}
      containerStatuses:
      {{ range .spec.containers }}
        - name: {{ Quote .name }}
          image: {{ Quote .image }}
          state:
            terminated: {exitCode: 0, reason: Completed, finishedAt: "{{ Now }}"}
      {{ end }}
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: Stage
metadata: {name: pod-delete}
spec:
  resourceRef: {apiGroup: v1, kind: Pod}
  selector:
    matchExpressions:
      - {key: .metadata.deletionTimestamp, operator: Exists}
  next: {delete: true}
---
apiVersion: kwok.x-k8s.io/v1alpha1
kind: ClusterLogs
metadata: {name: every-container}
spec:
  logs:
    - logsFile: container.log
      previousLogsFile: container.log
