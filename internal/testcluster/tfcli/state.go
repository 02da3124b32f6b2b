package tfcli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"hawser.local/hawser/internal/object"
)

// State is the state file, read directly, which spares starting the providers.
type State struct {
	JSON      string
	Outputs   object.Object       // Values by name.
	Instances map[string]Instance // By address.
}

// Instance is one resource instance as stored. A dynamic attribute, such as a
// manifest, is stored as {"value": ..., "type": ...}.
type Instance struct {
	Attributes object.Object
	Identity   object.Object
	Tainted    bool
}

// StateFile returns the path of the state file.
func (w *Workspace) StateFile() string { return filepath.Join(w.Dir, "terraform.tfstate") }

// State reads the state, which is empty if nothing was applied yet.
func (w *Workspace) State() (*State, error) {
	data, err := os.ReadFile(w.StateFile())
	state := &State{JSON: string(data), Outputs: object.Object{}, Instances: map[string]Instance{}}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if len(data) == 0 {
		return state, nil
	}
	file, err := object.Decode(data)
	if err != nil {
		return nil, err
	}
	for name := range file.Map("outputs") {
		state.Outputs[name] = file.Get("outputs", name, "value")
	}
	for _, resource := range file.Items("resources") {
		for _, instance := range resource.Items("instances") {
			state.Instances[address(resource, instance)] = Instance{
				Attributes: instance.Map("attributes"),
				Identity:   instance.Map("identity"),
				Tainted:    instance.Text("status") == "tainted",
			}
		}
	}
	return state, nil
}

func address(resource, instance object.Object) string {
	text := resource.Text("type") + "." + resource.Text("name")
	if resource.Text("mode") == "data" {
		text = "data." + text
	}
	if module := resource.Text("module"); module != "" {
		text = module + "." + text
	}
	if key := instance.Get("index_key"); key != nil {
		text += fmt.Sprintf("[%#v]", key)
	}
	if deposed := instance.Text("deposed"); deposed != "" {
		text += " (deposed " + deposed + ")"
	}
	return text
}
