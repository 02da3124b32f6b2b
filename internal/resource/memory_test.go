package resource

import (
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// format1 has every field of private state. States like it are in use, so it
// may gain fields but never lose or rename one.
const format1 = `{"v":1,"at":["https://cluster","6f1c0a52-93d4","00ff","prod",1700000000,true,"uid"],` +
	`"r":"b","unready":true,"baseline":["nPyddOEL"],"contested":["spec.replicas"],"hidden":{"data":{"key":"\u0000"}},"resend":true,` +
	`"unconfirmed":{"from":1,"until":2},"predecessors":["kubectl"],"foreign":true,"inherited":true,"zeros":[".spec.replicas"],"spared":["nPyddOEL"],` +
	`"adopted":true,"imported":true,"unclaimed":true,"sequel":"chosen","moved":true,"intent":"orphan"}`

func TestPrivateStateOfFormat1OpensWhole(t *testing.T) {
	memory, err := Recall([]byte(format1))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(format1, string(memory.Private())); diff != "" {
		t.Error(diff)
	}
	for _, part := range []any{memory, *memory.Cluster} {
		for field, v := range reflect.ValueOf(part).Fields() {
			if v.IsZero() {
				t.Errorf("format1 does not pin %s", field.Name)
			}
		}
	}
	words := []any{Sighted, Blind, rebuild, claim, confirm, spent, exchange, orphan, addChosen, readAnew}
	for i, want := range strings.Fields("s b rebuild claim confirm spent exchange orphan chosen all") {
		if got := reflect.ValueOf(words[i]).String(); got != want {
			t.Errorf("%q is now stored as %q", want, got)
		}
	}
}

func TestUsualPrivateStateIsBrief(t *testing.T) {
	here := &Whereabouts{ID: "6f1c0a52-93d4-4e57-8b51-75b681af85cd", URL: "https://cluster", CA: "00ff"}
	private := Memory{Cluster: here}.Private()
	if want := `{"v":1,"at":["https://cluster","6f1c0a52-93d4","00ff"]}`; string(private) != want {
		t.Errorf("got %s, want %s", private, want)
	}
	memory, err := Recall(private)
	if err != nil || memory.Cluster.differsFrom(here) || !memory.Cluster.differsFrom(&Whereabouts{ID: "6f1c0a52-93d5-4e57-8b51-75b681af85cd"}) {
		t.Errorf("it is read back as %+v, %v", memory.Cluster, err)
	}
}

func TestOtherPrivateState(t *testing.T) {
	for _, theirs := range []string{"", "null", `{"schema_version":"1"}`, "\x81\xaaIsImported\xc3"} {
		if memory, err := Recall([]byte(theirs)); err != nil || !memory.Foreign {
			t.Errorf("%q gave %+v, %v", theirs, memory, err)
		}
	}
	if _, err := Recall([]byte(`{"v":2,"at":"another shape"}`)); err == nil || !strings.Contains(err.Error(), "Upgrade the provider") {
		t.Errorf("a newer format gave %v", err)
	}
}
