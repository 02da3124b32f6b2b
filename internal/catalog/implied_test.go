package catalog_test

import (
	"encoding/json"
	"net/http"
	"path"
	"reflect"
	"slices"
	"testing"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// fuller reach the blocks that the samples lack, with nothing optional in them.
var fuller = map[string]string{
	"v1 PodTemplate": `template: {spec: {
  containers: [{name: a, image: a, ports: [{containerPort: 80}], livenessProbe: {httpGet: {port: 80}}, readinessProbe: {grpc: {port: 80}},
    env: [{name: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: b, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}]}],
  volumes: [{name: a, configMap: {name: a}}, {name: b, secret: {secretName: a}}, {name: c, downwardAPI: {}}, {name: d, hostPath: {path: /a}},
    {name: e, projected: {sources: [{serviceAccountToken: {path: a}}]}}, {name: f, ephemeral: {volumeClaimTemplate: {spec: ` + claim + `}}},
    {name: g, azureDisk: {diskName: a, diskURI: "https://a"}}, {name: h, iscsi: {targetPortal: a, iqn: "iqn.2000-01.com.example:a"}},
    {name: i, rbd: {monitors: [a], image: a}}, {name: j, scaleIO: {gateway: a, system: a, volumeName: a}}]}}`,
	"v1 Service":                             `spec: {type: LoadBalancer, sessionAffinity: ClientIP}`,
	"apps/v1 StatefulSet":                    `spec: {ordinals: {}, volumeClaimTemplates: [{metadata: {name: a}, spec: ` + claim + `}]}`,
	"batch/v1 Job":                           `spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: A}]}]}}`,
	"autoscaling/v2 HorizontalPodAutoscaler": `spec: {behavior: {}}`,
	"resource.k8s.io/v1 ResourceClaim":       `spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}, {name: b, firstAvailable: [{name: a, deviceClassName: a}]}]}}`,
}

// unflagged is what the server adds that the catalog leaves unmarked, since it
// is the server's to own or, in the last case, is always sent.
const unflagged = `metadata.labels metadata.annotations metadata.finalizers Job.spec.selector.matchLabels
	Pod.spec.volumes Pod.spec.containers.volumeMounts Pod.spec.tolerations Job.spec.completions`

// tooNew have defaults in the API's source that the tests' server may not apply.
var tooNew = []string{"CSIDriver.spec.preventPodSchedulingIfMissing", "StatefulSet.spec.updateStrategy.rollingUpdate.maxUnavailable"}

func TestWhatTheServerAddsIsKnown(t *testing.T) {
	d := defaulting{T: t, unflagged: allow(t, unflagged)}
	for _, typed := range catalog.Types {
		if typed.Lifecycle == catalog.TokenRequest {
			continue
		}
		kind := typed.Kind
		for _, extra := range []string{"", fuller[kind.APIVersion+" "+kind.Kind]} {
			sent := draft(kind, parse(t, samples[kind.Kind]).Overlay(parse(t, extra)))
			stored, err := dryCreate(t, kind, sent)
			if err != nil {
				t.Errorf("%s: %v", kind.Kind, err)
				continue
			}
			d.compare(kind.Kind, typed.Body, sent, stored)
		}
	}
}

func dryCreate(t *testing.T, kind *catalog.Kind, o object.Object) (object.Object, error) {
	t.Helper()
	location := "/apis/" + kind.APIVersion
	if kind.APIVersion == "v1" {
		location = "/api/v1"
	}
	if kind.Namespaced {
		location = path.Join(location, "namespaces", namespace)
	}
	body, err := json.Marshal(o)
	if err != nil {
		return nil, err
	}
	answer, err := server.Do(t.Context(), http.MethodPost, path.Join(location, kind.Plural)+"?dryRun=All&fieldValidation=Strict", "application/json", body)
	if err != nil {
		return nil, err
	}
	return object.Decode(answer)
}

type defaulting struct {
	*testing.T
	unflagged allowances
}

func (d defaulting) compare(parent string, s *catalog.Struct, sent, stored object.Object) {
	for _, f := range s.Fields {
		at, got := parent+"."+f.API, stored[f.API]
		switch {
		case f.Is(catalog.Unsent | catalog.ReadOnly):
		case f.ImpliedJSON != "" && sent[f.API] == nil:
			if text, err := json.Marshal(got); err != nil || string(text) != f.ImpliedJSON {
				d.Errorf("%s: the server stores %s, but ImpliedJSON is %s", at, text, f.ImpliedJSON)
			}
		case f.API == "":
			d.compare(parent, f.Struct, sent, stored)
		case f.Struct != nil && f.Shape == catalog.Single:
			if got != nil {
				d.compare(at, f.Struct, sent.Map(f.API), stored.Map(f.API))
			}
		case sent[f.API] != nil:
			for i, item := range sent.Items(f.API) {
				d.compare(at, f.Struct, item, stored.Items(f.API)[i])
			}
		case f.Implied != nil:
			excused := got == nil && (f.OnlyWhen != nil || object.IsEmpty(f.Implied) && f.Is(catalog.ZeroIsUnset) || slices.Contains(tooNew, at))
			if !excused && !reflect.DeepEqual(got, f.Implied) {
				d.Errorf("%s: the server stores %#v, but Implied is %#v", at, got, f.Implied)
			}
		case got != nil && got != "" && !f.Is(catalog.ServerAssigned|catalog.ServerFilled) && !d.unflagged.cover(at):
			d.Errorf("%s: the server adds %#v, which the catalog does not expect", at, got)
		}
	}
}

func TestAliasLetsAValueBeRemoved(t *testing.T) {
	kind := kindOf(t, "PodTemplate")
	field := fieldAt(kind, "template.spec.serviceAccountName")
	for name, c := range map[string]struct {
		spec string
		want string
	}{
		"without-alias": {field.API + ": a", "a"},
		"with-alias":    {field.API + ": a, " + field.Alias + ": a", ""},
	} {
		bare := draft(kind, parse(t, "{metadata: {name: "+name+"}, "+samples[kind.Kind]+"}"))
		if _, err := server.Apply(t.Context(), bare.Overlay(parse(t, "template: {spec: {"+c.spec+"}}"))); err != nil {
			t.Fatal(err)
		}
		after, err := server.Apply(t.Context(), bare)
		if got := after.Text("template", "spec", field.API); err != nil || got != c.want {
			t.Errorf("%s: after its removal the account is %q (%v), want %q", name, got, err, c.want)
		}
	}
}
