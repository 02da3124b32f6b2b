package typed

import (
	"encoding/json"
	"strings"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/resource"
	"hawser.local/hawser/internal/value"
)

// keepUnclaimed keeps the sensitive values of an imported object until a
// configuration sets some. A generated configuration never has them, and must not empty a Secret.
func (f *Form) keepUnclaimed(draft, config, prior value.Object, memory *resource.Memory) {
	for i := range f.root.Fields {
		if field := &f.root.Fields[i]; field.Is(catalog.Sensitive|catalog.WriteOnly) && config[field.Name] != nil {
			memory.Unclaimed = false
		}
	}
	for i := range f.root.Fields {
		if field := &f.root.Fields[i]; memory.Unclaimed && field.Is(catalog.Sensitive) {
			value.Put(draft, field.Name, prior[field.Name])
		}
	}
}

// isReencoded reports whether configured is what a generated configuration
// makes of stored: both CLIs write any JSON text as a call of jsonencode, which respells it.
func isReencoded(configured, stored any) bool {
	text := strings.TrimSpace(value.Text(stored))
	if configured == nil || !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return false
	}
	decoded, err := value.ParseJSON([]byte(text))
	if err != nil {
		return false
	}
	compact, err := json.Marshal(decoded)
	return err == nil && configured == string(compact)
}
