package bundle

import (
	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
)

// inStages groups keys by stage, keeping their order. objectOf may return nil.
func inStages(keys []key, objectOf func(key) object.Object) [][]key {
	stages := make([][]key, catalog.StageCount)
	for _, k := range keys {
		stage := catalog.StageOf(k.ref(), objectOf(k))
		stages[stage] = append(stages[stage], k)
	}
	return stages
}
