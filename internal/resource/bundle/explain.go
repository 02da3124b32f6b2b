package bundle

import (
	"errors"
	"fmt"
	"strings"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/resource"
)

// explain is resource.Failure for a member, with the place where it is written.
func explain(verb string, m *member, target *resource.Target, err error) *resource.Problem {
	problem := resource.Failure(verb, m.object.Ref(), target, err)
	if causes := engine.Causes(err); len(causes) > 0 {
		lines := make([]string, len(causes))
		for i, cause := range causes {
			lines[i] = cause.Field + ": " + cause.Message
		}
		problem.Detail = strings.Join(lines, "\n")
	}
	if exists, ok := errors.AsType[*engine.ExistsError](err); ok {
		problem.Detail = whose(exists)
	}
	problem.Detail += fmt.Sprintf("\n\nIt is written at %s.", m.source)
	return problem
}

func whose(exists *engine.ExistsError) string {
	if mark := stampOf(exists.Live); mark.instance != "" {
		return fmt.Sprintf("%s exists already, and belongs to another bundle, named %q.\n\n"+
			"Take it out of one of the two. To move it here while it runs, set adopt = true.", exists.Live.Ref(), string(mark.name))
	}
	return fmt.Sprintf("%s exists already, and this bundle did not make it.\n\n"+
		"Take it out of the input, or set adopt = true to take it over. The bundle would then also prune and destroy it.", exists.Live.Ref())
}

// refuseRecreation returns the error for an object that must not be deleted to make way for a new one, or nil.
func refuseRecreation(k key, s step) error {
	reason := "An update never deletes one, since what it holds would be lost"
	if !catalog.HoldsData(k.groupKind()) {
		if !isKept(s.Live) {
			return nil
		}
		reason = "This one is annotated to be kept"
	}
	return &resource.Problem{
		Summary: fmt.Sprintf("%s cannot be changed in place", k),
		Detail: fmt.Sprintf("The change to %s needs a new %s. %s.\n\nUndo the change, or delete the object yourself and apply again.",
			listOf(s.immutable), k.ref().Kind, reason),
	}
}

// refuseRenames stops an update that deletes something that holds data and adds another of its kind.
func refuseRenames(doomed, added []key) error {
	byKind := map[string]key{}
	for _, k := range added {
		byKind[k.groupKind()] = k
	}
	var problems []error
	for _, k := range doomed {
		if other, found := byKind[k.groupKind()]; found && catalog.HoldsData(k.groupKind()) && len(problems) < maxFailures {
			problems = append(problems, &resource.Problem{
				Summary: fmt.Sprintf("%s cannot be renamed", k),
				Detail: fmt.Sprintf("It has left the input while %s has come. An update never deletes a %s to make another, since what it holds would be lost. Nothing was changed.\n\n"+
					"To keep it, annotate it in the cluster with %s=true. To lose it, delete it yourself, or make the two changes in separate applies.",
					other, k.ref().Kind, keepAnnotation),
			})
		}
	}
	return errors.Join(problems...)
}
