package typed

import (
	"slices"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

// drafter plans each argument from the configuration, and the state where that is silent.
type drafter struct {
	// inherited state may hold zeros for arguments that were never set.
	inherited bool
	// imported state may have a generated configuration.
	imported bool
	// wasZero and zeros are the arguments that the last and this configuration set to zero, or to a former default.
	wasZero, zeros []string
}

// site is one block in the configuration and in the state.
type site struct {
	config value.Object
	// prior is the same element in the state, or nil if the block is new.
	prior value.Object
	// twin is the state's block at the same position. Terraform lets a plan keep its values, and no others, in place of configured ones.
	twin value.Object
	// reassigned is set where the server will choose its values anew.
	reassigned bool
	// uncertain is set where unknown values hide which element of the state this is.
	uncertain bool
	// os is the name in the enclosing pod's os block, which may be unknown.
	os any
	// name identifies the block across reorderings. It is kept only for inherited state.
	name string
}

func (d *drafter) block(s *catalog.Struct, at site) value.Object {
	draft := make(value.Object, len(at.config))
	if os := at.config["os"]; value.IsUnknown(os) {
		at.os = os
	} else if os != nil {
		at.os = value.Block(os)["name"]
	}
	for i := 0; at.prior != nil && !at.reassigned && i < len(s.Fields); i++ {
		if field := &s.Fields[i]; field.Reassigns() {
			at.reassigned = !value.Equal(d.argument(s, field, at), at.prior[field.Name])
		}
	}
	for i := range s.Fields {
		switch field := &s.Fields[i]; {
		case field.Is(catalog.WriteOnly):
		case field.Encoding == catalog.Nested && !field.Is(catalog.ReadOnly):
			value.Put(draft, field.Name, d.nested(field, at))
		default:
			value.Put(draft, field.Name, d.argument(s, field, at))
		}
	}
	return draft
}

func (d *drafter) argument(s *catalog.Struct, field *catalog.Field, at site) any {
	configured, twin := at.config[field.Name], at.twin[field.Name]
	if configured == nil {
		return d.unconfigured(s, field, at)
	}
	if d.imported && isReencoded(configured, twin) {
		return twin
	}
	if d.inherited && (object.IsEmpty(configured) && zeroIsSent(field) || value.Equal(configured, field.Former)) {
		d.zeros = append(d.zeros, at.name+"."+field.Name)
	}
	// A module passes "" for what its caller left out, and the state then shows the server's choice.
	if object.IsEmpty(configured) && !zeroIsSent(field) && !field.Is(catalog.Unsent) && twin != nil && value.Equal(d.unconfigured(s, field, at), twin) {
		return twin
	}
	if field.CopiedFrom != "" && twin != nil && value.IsKnown(configured) {
		if kept := withoutCopies(s, field, configured, at); value.Equal(spelling(field, configured, kept), kept) {
			return twin
		}
	}
	return spelling(field, configured, twin)
}

// withoutCopies returns the state's map without the unconfigured entries that
// the server copied from a sibling, as it does from a pod's limits to its requests.
func withoutCopies(s *catalog.Struct, field *catalog.Field, configured any, at site) any {
	stored := value.Block(at.twin[field.Name])
	source := s.ByAPI(field.CopiedFrom).Name
	return onlyKeys(stored, func(key string) bool {
		return value.Block(configured)[key] != nil || value.Block(at.twin[source])[key] != stored[key]
	})
}

func (d *drafter) unconfigured(s *catalog.Struct, field *catalog.Field, at site) any {
	prior := at.prior[field.Name]
	switch {
	case at.uncertain, field.Is(catalog.NotOnWindows) && value.IsUnknown(at.os):
		return value.Unknown{}
	case field.Is(catalog.NotOnWindows) && at.os == "windows":
		return nil
	case field.Is(catalog.ReadOnly):
		return prior
	case isAssigned(s, field, at.config):
		if at.prior == nil || at.reassigned {
			return assigned
		}
		return prior
	case at.prior == nil:
		return field.Default
	case prior == nil || d.meansUnset(field, prior, at):
		return prior
	}
	return field.Default
}

func zeroIsSent(field *catalog.Field) bool {
	return field.Shape == catalog.Single && !field.Is(catalog.ZeroIsUnset|catalog.Unsent)
}

// meansUnset reports whether a value of the state may stand for an unset argument.
func (d *drafter) meansUnset(field *catalog.Field, prior any, at site) bool {
	switch {
	case value.Equal(prior, field.Default):
		return true
	case d.inherited && value.Equal(prior, field.Former):
		return !slices.Contains(d.wasZero, at.name+"."+field.Name)
	case !object.IsEmpty(prior):
		return field.Default == nil && field.Implied != nil && field.Shape == catalog.Single && value.Equal(fromAPI(field, field.Implied), prior)
	case field.Is(catalog.ZeroIsUnset) || field.Shape != catalog.Single:
		return true
	case !object.IsEmpty(field.Default):
		return false
	}
	return field.Is(catalog.Unsent) || value.Equal(prior, field.Implied) || d.inherited && !slices.Contains(d.wasZero, at.name+"."+field.Name)
}

func isAssigned(s *catalog.Struct, field *catalog.Field, block value.Object) bool {
	if when := field.AssignedWhen; when != nil {
		sibling := block[s.ByAPI(when.Sibling).Name]
		return sibling == when.Value || value.IsUnknown(sibling)
	}
	return field.Is(catalog.ServerAssigned)
}

// spelling keeps the state's spelling of a value that means the same, such as
// the "500m" that an import wrote for "0.5".
func spelling(field *catalog.Field, configured, stored any) any {
	respelt := field.Encoding == catalog.Quantity || field.Encoding == catalog.OctalText || field.Encoding == catalog.JSON
	if !respelt || stored == nil || value.Equal(configured, stored) {
		return configured
	}
	var e expander
	if value.Equal(e.value(field, configured, nil), e.value(field, stored, nil)) && len(e.problems) == 0 {
		return stored
	}
	return configured
}
