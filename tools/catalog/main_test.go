package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		got, err := os.ReadFile(filepath.Join("..", "..", "internal", "catalog", name))
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date (%v): run go generate ./internal/catalog", name, err)
		}
	}
}

func TestFaultsInTheTablesAreErrors(t *testing.T) {
	api, err := openSource()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		exception exception
		resource  resource
		want      string
	}{
		{exception: exception{optional, "PodSpec.{hostname,hostName}"}, want: "the exception for PodSpec.hostName matches nothing"},
		{exception: exception{named("cluster"), "ConfigMap.data"}, want: `config_map_v1: data: the name "cluster" is taken`},
		{exception: exception{named("hostname"), "PodSpec.subdomain"}, want: `pod_v1: spec.subdomain: the name "hostname" is taken`},
		{resource: resource{kind: "apps/v1 Pod", names: "x"}, want: `the API has no kind "apps/v1 Pod"`},
	} {
		list := resources
		if c.resource.kind != "" {
			list = []resource{c.resource}
		}
		_, _, err := newBuilder(api, append(slices.Clip(exceptions), c.exception)).catalog(list)
		if err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestSelectors(t *testing.T) {
	field := place{
		steps: []step{{[]string{"Pod", "pod_v1"}, "spec"}, {[]string{"PodSpec"}, "containers"}, {[]string{"Container"}, "livenessProbe"}},
		holds: []string{"Probe"},
	}
	embedded := place{steps: field.steps, holds: []string{"ProbeHandler"}, inline: true}
	for text, want := range map[string][2]bool{
		"Probe":                                {true, false},
		"ProbeHandler":                         {false, true},
		"Container.livenessProbe":              {true, false},
		"pod_v1.spec.containers.livenessProbe": {true, false},
		"PodSpec.*":                            {true, false},
		"Job.*":                                {},
		"PodSpec.livenessProbe":                {},
		"PodSpec.containers":                   {},
		"Job.spec.template.spec.containers":    {},
	} {
		s := parseSelector(text)
		if got := [2]bool{s.matches(field), s.matches(embedded)}; got != want {
			t.Errorf("%s: matches the field and its embedded struct: %v, want %v", text, got, want)
		}
	}
}
