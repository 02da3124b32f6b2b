package resource

import (
	"testing"

	"hawser.local/hawser/internal/engine"
)

// Every later release must read these fields of private state.
func TestUnconfirmedWritesKeepTheirFormat(t *testing.T) {
	const private = `{"v":1,"unready":true,"resend":true,"unconfirmed":{"from":100,"until":200}}`
	memory, err := Recall([]byte(private))
	if err != nil || !memory.Unready || !memory.Resend || memory.Unconfirmed == nil || *memory.Unconfirmed != (engine.Window{From: 100, Until: 200}) {
		t.Errorf("got %+v, %v", memory, err)
	}
}
