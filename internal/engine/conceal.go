package engine

import (
	"context"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/redact"
)

// ConcealInputs masks what a pod is given in confidence, since a program often
// prints its settings. It returns the name of a Secret that could not be read, or "".
func (e *Engine) ConcealInputs(ctx context.Context, namespace string, spec object.Object) (unread string) {
	containers := slices.Concat(spec.Items("initContainers"), spec.Items("containers"))
	concealVariables(containers)
	for _, name := range secretNames(containers, spec.Items("volumes")) {
		// To read a Secret is to conceal it.
		if _, err := e.Get(ctx, object.Ref{APIVersion: "v1", Kind: "Secret", Namespace: namespace, Name: name}); err != nil {
			unread = name
		}
	}
	return unread
}

// concealVariables goes by looks, since a provider is not told which values are sensitive.
func concealVariables(containers []object.Object) {
	soundsSecret := regexp.MustCompile(`(?i)pass|pwd|secret|token|key|credential|dsn`)
	for _, container := range containers {
		for _, variable := range container.Items("env") {
			text := variable.Text("value")
			if soundsSecret.MatchString(variable.Text("name")) || strings.Contains(text, "@") {
				redact.Add(text)
			}
			if address, err := url.Parse(text); err == nil {
				password, _ := address.User.Password()
				redact.Add(password)
			}
		}
	}
}

// secretNames returns the Secrets that containers can read.
func secretNames(containers, volumes []object.Object) []string {
	var names []string
	for _, container := range containers {
		for _, source := range slices.Concat(container.Items("env"), container.Items("envFrom")) {
			names = append(names, source.Text("valueFrom", "secretKeyRef", "name"), source.Text("secretRef", "name"))
		}
	}
	for _, volume := range volumes {
		names = append(names, volume.Text("secret", "secretName"))
		for _, source := range volume.Items("projected", "sources") {
			names = append(names, source.Text("secret", "name"))
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// SecretCopies returns the annotations in which kubectl and its like keep a whole Secret.
func SecretCopies(secret object.Object) []string {
	var keys []string
	annotations := secret.Map("metadata", "annotations")
	for key := range annotations {
		if copied, _ := object.Decode([]byte(annotations.Text(key))); copied["data"] != nil || copied["stringData"] != nil {
			keys = append(keys, key)
		}
	}
	return keys
}

// ConcealData keeps the values in a Secret's data out of every later message.
func ConcealData(secret object.Object) {
	for _, v := range secret.Map("data") {
		text, _ := v.(string)
		if plain, err := base64.StdEncoding.DecodeString(text); err == nil {
			text = string(plain)
		}
		redact.Add(text)
	}
}
