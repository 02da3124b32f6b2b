package action

import (
	"net/url"
	"regexp"
	"slices"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/redact"
	"hawser.local/hawser/internal/resource"
)

var secretName = regexp.MustCompile(`(?i)pass|secret|token|key|credential|dsn`)

// concealInputs masks what a Job is given in confidence, in case it prints that.
// A Secret that the login may not read cannot be masked.
func (in *invocation) concealInputs(job object.Object) {
	pod := job.Map("spec", "template", "spec")
	for _, name := range secretsOf(pod) {
		secret, _ := in.target.Get(in, object.Ref{APIVersion: "v1", Kind: "Secret", Namespace: job.Ref().Namespace, Name: name})
		resource.ConcealSecret(secret)
	}
	// A provider is not told which values are sensitive, so a variable is judged by its looks.
	for _, container := range containersOf(pod) {
		for _, variable := range container.Items("env") {
			text := variable.Text("value")
			if secretName.MatchString(variable.Text("name")) {
				redact.Add(text)
			}
			if address, err := url.Parse(text); err == nil && address.User != nil {
				password, _ := address.User.Password()
				redact.Add(password)
			}
		}
	}
}

func containersOf(pod object.Object) []object.Object {
	return slices.Concat(pod.Items("initContainers"), pod.Items("containers"))
}

// secretsOf names the Secrets that a pod's containers can read.
func secretsOf(pod object.Object) []string {
	var names []string
	for _, container := range containersOf(pod) {
		for _, variable := range container.Items("env") {
			names = append(names, variable.Text("valueFrom", "secretKeyRef", "name"))
		}
		for _, source := range container.Items("envFrom") {
			names = append(names, source.Text("secretRef", "name"))
		}
	}
	for _, volume := range pod.Items("volumes") {
		names = append(names, volume.Text("secret", "secretName"))
		for _, source := range volume.Items("projected", "sources") {
			names = append(names, source.Text("secret", "name"))
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}
