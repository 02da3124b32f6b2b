package provider

import (
	"testing"

	"hawser.local/hawser/internal/catalog"
)

func TestEveryStoredKindHasOneListResource(t *testing.T) {
	counts := map[*catalog.Kind]int{}
	for _, listing := range listings() {
		counts[listing.Of.Kind()]++
	}
	for _, typed := range catalog.Types {
		if typed.Lifecycle == catalog.Stored && counts[typed.Kind] != 1 {
			t.Errorf("the kind of %s has %d list resources", typed.Name, counts[typed.Kind])
		}
	}
	if counts[nil] != 1 {
		t.Error("kubernetes_manifest has no list resource")
	}
}
