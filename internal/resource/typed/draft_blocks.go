package typed

import (
	"cmp"
	"fmt"
	"slices"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/value"
)

func (d *drafter) nested(field *catalog.Field, parent site) any {
	configured := parent.config[field.Name]
	elements := elementsOf(configured)
	if len(elements) == 0 {
		return configured
	}
	priors, twins := elementsOf(parent.prior[field.Name]), elementsOf(parent.twin[field.Name])
	sites := make([]site, len(elements))
	for i, element := range elements {
		sites[i] = site{config: value.Block(element), reassigned: parent.reassigned, uncertain: parent.uncertain, os: parent.os}
		if i < len(twins) && field.Shape != catalog.Set {
			sites[i].twin = value.Block(twins[i])
		}
		if d.inherited {
			sites[i].name = fmt.Sprintf("%s.%s%s", parent.name, field.Name, keyOf(field, element))
		}
	}
	if field.Is(catalog.FanOut) {
		regroup(field.Struct, sites, priors)
	} else if len(priors) > 0 {
		d.pair(field, sites, priors)
	}
	drafts := slices.Clone(elements)
	for i, at := range sites {
		if at.config != nil {
			drafts[i] = d.block(field.Struct, at)
		}
	}
	if field.Shape == catalog.Set {
		drafts = inOrderOf(priors, drafts)
	}
	return valueOf(field, drafts)
}

// inOrderOf puts a set's elements where the state has them. Terraform orders a
// set by its values, so a configuration's nulls can give another order.
func inOrderOf(priors, drafts []any) []any {
	pairs := object.NewPairing(priors, drafts).By(value.Equal)
	ordered := make([]any, 0, len(drafts))
	for i := range priors {
		if draft := pairs.Of(i); draft != nil {
			ordered = append(ordered, draft)
		}
	}
	for j, draft := range drafts {
		if pairs.Left[j] == object.Unpaired {
			ordered = append(ordered, draft)
		}
	}
	return ordered
}

// regroup deals the state's inner blocks out as the configuration groups them.
// A state that was read from an object has each in an element of its own.
func regroup(s *catalog.Struct, sites []site, priors []any) {
	for _, inner := range s.Fields {
		var pool []any
		for _, prior := range priors {
			pool = append(pool, elementsOf(value.Block(prior)[inner.Name])...)
		}
		for i := range sites {
			if n := min(len(elementsOf(sites[i].config[inner.Name])), len(pool)); n > 0 {
				if sites[i].prior == nil {
					sites[i].prior = value.Object{}
				}
				sites[i].prior[inner.Name], pool = pool[:n], pool[n:]
			}
		}
	}
}

// pair finds each block's element in the state. An element's values must not
// pass to another that takes its position, nor depend on what is still unknown.
func (d *drafter) pair(field *catalog.Field, sites []site, priors []any) {
	for i := range sites {
		at := &sites[i]
		if field.Shape == catalog.Single {
			if i < len(priors) {
				at.prior = value.Block(priors[i])
			}
			continue
		}
		key := keyOf(field, at.config)
		if key == unknownKey || key == "" && !value.IsKnown(at.config) {
			at.uncertain = true
			continue
		}
		at.prior = d.counterpart(field, *at, key, priors, i)
		if at.prior == nil && key == "" && i < len(priors) && field.Shape == catalog.List {
			at.prior, at.reassigned = value.Block(priors[i]), true
		}
	}
}

// counterpart looks from the block's own position on, where it nearly always is.
func (d *drafter) counterpart(field *catalog.Field, at site, key string, priors []any, position int) value.Object {
	for offset := range priors {
		prior := value.Block(priors[(position+offset)%len(priors)])
		if key != "" {
			if keyOf(field, prior) == key {
				return prior
			}
			continue
		}
		at.prior, at.twin = prior, prior
		if trial := (drafter{inherited: d.inherited, wasZero: d.wasZero}); value.Equal(trial.block(field.Struct, at), prior) {
			return prior
		}
	}
	return nil
}

const unknownKey = "?"

// keyOf spells the keys of a list's element, or gives "" if the list has none.
func keyOf(field *catalog.Field, element any) string {
	if len(field.Keys) == 0 {
		return ""
	}
	values := make([]any, len(field.Keys))
	for i, name := range field.Keys {
		key := field.Struct.ByAPI(name)
		if key == nil {
			continue
		}
		if values[i] = value.Block(element)[key.Name]; object.IsEmpty(values[i]) {
			values[i] = cmp.Or(key.Implied, key.Default)
		} else if value.IsUnknown(values[i]) {
			return unknownKey
		}
	}
	return fmt.Sprint(values)
}
