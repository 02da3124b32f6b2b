package readiness

import (
	"slices"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

func isCustom(o object.Object) bool { return !catalog.Builtin(o.Ref().Group()) }

// summaryConditions sum up a custom resource. The first that it has decides.
var summaryConditions = []string{"Ready", "Available", "Programmed", "Succeeded", "Healthy", "Established"}

// unsettledPhases are the common names for a phase that is not the wanted one.
var unsettledPhases = []string{"Pending", "Creating", "Initializing", "Installing", "Provisioning", "Progressing", "Degraded", "Failed", "Error"}

func custom(o object.Object) Verdict {
	if AwaitsStatus(o) {
		return progressing("no controller has given it a status")
	}
	if c := condition(o, "Stalled"); holds(c) && !outdated(o, c) {
		return failed("it is stalled%s", detail(c))
	}
	if c := condition(o, "Reconciling"); holds(c) {
		return progressing("it is being reconciled%s", detail(c))
	}
	for _, conditionType := range summaryConditions {
		if condition(o, conditionType) != nil {
			return Condition{Type: conditionType}.judge(o)
		}
	}
	conditions := o.Items("status", "conditions")
	if len(conditions) > 0 && !slices.ContainsFunc(conditions, func(c object.Object) bool { return !outdated(o, c) }) {
		return unobserved(o)
	}
	if phase := o.Text("status", "phase"); slices.Contains(unsettledPhases, phase) {
		return progressing("its phase is %s", phase)
	}
	if o.Get("status", "ready") == false {
		return progressing("status.ready is false")
	}
	return ready
}

// AwaitsStatus reports whether o is a custom resource with no status. Many
// kinds never get one, which only their definition can tell: see PromisesStatus.
func AwaitsStatus(o object.Object) bool {
	return isCustom(o) && len(o.Map("status")) == 0
}

// PromisesStatus reports whether a CustomResourceDefinition shows that a
// controller will say how its objects of the given version are doing.
func PromisesStatus(definition object.Object, version string) bool {
	for _, v := range definition.Items("spec", "versions") {
		if v.Text("name") == version && v.Get("subresources", "status") != nil {
			return DescribesProgress(v.Map("schema", "openAPIV3Schema"))
		}
	}
	return false
}

// DescribesProgress reports whether a kind's OpenAPI schema has room for a
// status by which its objects can be judged.
func DescribesProgress(schema object.Object) bool {
	const freeForm = "x-kubernetes-preserve-unknown-fields"
	status := schema.Map("properties", "status")
	if status == nil {
		return schema.Get(freeForm) == true
	}
	return status.Get(freeForm) == true || slices.ContainsFunc([]string{"conditions", "observedGeneration", "phase", "ready"},
		func(name string) bool { return status.Get("properties", name) != nil })
}
