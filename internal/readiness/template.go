package readiness

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// PodSelector spells the selector of a workload's pods, if it has one.
func PodSelector(workload object.Object) (string, bool) {
	fields := workload.Map("spec", "selector")
	switch workload.Ref().GroupKind() {
	case "Deployment.apps", "DaemonSet.apps", "StatefulSet.apps", "ReplicaSet.apps", "Job.batch":
	case "ReplicationController":
		fields = object.Object{"matchLabels": map[string]any(fields)}
	default:
		return "", false
	}
	var written metav1.LabelSelector
	if runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &written) != nil {
		return "", false
	}
	selector, err := metav1.LabelSelectorAsSelector(&written)
	if err != nil {
		return "", false
	}
	return selector.String(), true
}

// Template returns a Deployment's or ReplicaSet's pod template, in a form that the two share.
func Template(workload object.Object) object.Object {
	return workload.Map("spec", "template").With(object.Path{"metadata", "labels", "pod-template-hash"}, nil)
}

// HasLatestTemplate is false for a pod that may come from an older template of
// its workload. For a Deployment, the pod's ReplicaSet must be compared too.
func HasLatestTemplate(workload, pod object.Object) bool {
	observed := workload.Get("status", "observedGeneration") == workload.Get("metadata", "generation")
	switch labels := pod.Map("metadata", "labels"); workload.Ref().Kind {
	case "Deployment":
		return observed
	case "StatefulSet":
		return observed && labels.Text("controller-revision-hash") == workload.Text("status", "updateRevision")
	case "DaemonSet":
		return labels.Text("pod-template-generation") == workload.Text("metadata", "annotations", catalog.TemplateGeneration)
	}
	return true
}
