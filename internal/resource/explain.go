package resource

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"hawser.local/hawser/internal/cluster"
	"hawser.local/hawser/internal/engine"
	"hawser.local/hawser/internal/object"
	"hawser.local/hawser/internal/redact"
	"hawser.local/hawser/internal/value"
)

// Problems splits an error into what a user reads.
func Problems(err error) []*Problem {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var problems []*Problem
		for _, inner := range joined.Unwrap() {
			problems = append(problems, Problems(inner)...)
		}
		return problems
	}
	if problem, ok := errors.AsType[*Problem](err); ok {
		return []*Problem{problem}
	}
	if err == nil {
		return nil
	}
	return []*Problem{{Summary: sentence(err.Error())}}
}

// Failure explains why something could not be done to an object.
func Failure(verb string, what fmt.Stringer, target *Target, err error) *Problem {
	redact.Spare(what.String())
	if wait, ok := errors.AsType[*engine.WaitError](err); ok {
		return &Problem{
			Summary: fmt.Sprintf("%s on %s", wait.Summary, target),
			Detail:  wait.Cause + "\n\nClear the cause and run again, or allow longer in the timeouts block." + wait.Alternative,
		}
	}
	detail := sentence(err.Error())
	if remedy := remedyFor(err, target); remedy != "" {
		detail += "\n\n" + remedy
	}
	return &Problem{Summary: fmt.Sprintf("Cannot %s %s on %s", verb, what, target), Detail: detail}
}

func remedyFor(err error, target *Target) string {
	_, unreachable := errors.AsType[*cluster.UnreachableError](err)
	_, early := errors.AsType[*engine.PrerequisiteError](err)
	_, conflict := errors.AsType[*engine.ConflictError](err)
	switch {
	case errors.Is(err, context.Canceled):
		return "The run was interrupted. Run it again to go on."
	case early:
		return "Check the spelling. If another resource makes it, name that one in depends_on, or set a longer create timeout."
	case unreachable:
		return "Check the address and the network; the state is unchanged. If the cluster is gone for good, forget its objects with " +
			"`terraform state rm ADDRESS`, or with a removed block that has destroy = false."
	case conflict:
		return "To leave such a field to that controller, take it out of the manifest. To take it back, set force_conflicts = true in the field_manager block."
	case errors.Is(err, engine.ErrNoNamespace):
		return "Add one. Hawser does not guess a namespace."
	case errors.Is(err, context.DeadlineExceeded):
		return "Run again, or allow longer in the timeouts block."
	case apierrors.IsForbidden(err):
		return fmt.Sprintf("The login was %s. Change the object, or the role or policy that refuses it.", target.Client().Endpoint().Login)
	}
	return ""
}

// WaitFailure explains why an object that was written did not become ready.
func WaitFailure(what fmt.Stringer, target *Target, err error, skipWait string) *Problem {
	wait, ok := errors.AsType[*engine.WaitError](err)
	if !ok {
		return Failure("wait for", what, target, err)
	}
	remedy := "Fix that and apply again."
	if wait.TimedOut {
		remedy = "Fix that and apply again, or allow longer in the timeouts block."
	}
	if skipWait != "" {
		remedy += " To apply without waiting, " + skipWait + "."
	}
	return &Problem{Summary: fmt.Sprintf("%s on %s", wait.Summary, target), Detail: wait.Cause + "\n\n" + remedy}
}

// explain is Failure for a write, with the server's objections in the user's own spelling.
func (l Lifecycle) explain(call *Call, verb string, state value.Object, ref object.Ref, target *Target, err error) error {
	problem := Failure(verb, ref, target, err)
	if exists, ok := errors.AsType[*engine.ExistsError](err); ok {
		id := ID(exists.Live.Ref(), l.Kind())
		if name := value.Text(state[ClusterArgument]); name != "" {
			id = name + clusterSeparator + id
		}
		redact.Spare(fmt.Sprintf("id = %q", id))
		problem.Detail += fmt.Sprintf("\n\nHawser does not take over an object unasked. Choose another name, or import this one, with your resource's name for NAME:"+
			"\n\n  import {\n    to = %s.NAME\n    id = %q\n  }", call.TypeName, id)
		return problem
	}
	remedy := ""
	if verb == "update" && apierrors.IsInvalid(err) {
		remedy = "\n\nIf the object cannot change in place, apply with -replace=ADDRESS. That deletes it, with all that it holds, and creates it again."
	}
	causes := engine.Causes(err)
	if len(causes) == 0 {
		problem.Detail += remedy
		return problem
	}
	problems := make([]error, len(causes))
	for i, cause := range causes {
		path := parseField(cause.Field)
		argument, steps := l.Locate(state, path)
		spelt := argument.String()
		if rest := path[steps:].String(); rest != "" {
			spelt = strings.TrimPrefix(strings.ReplaceAll(spelt+"."+rest, ".[", "["), ".")
		}
		problems[i] = &Problem{Summary: problem.Summary, Detail: spelt + ": " + cause.Message + remedy, Path: argument}
	}
	return errors.Join(problems...)
}

var fieldStep = regexp.MustCompile(`\[([^\]]*)\]|([^.\[]+)`)

// parseField reads the server's spelling of a path: spec.containers[0].limits[cpu].
func parseField(field string) object.Path {
	var path object.Path
	for _, step := range fieldStep.FindAllStringSubmatch(field, -1) {
		if index, err := strconv.Atoi(step[1]); err == nil && index >= 0 {
			path = append(path, index)
		} else {
			path = append(path, step[1]+step[2])
		}
	}
	return path
}

// sentence makes a Go error's text read as prose.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	// An argument's name or a URL keeps its spelling.
	if word, _, _ := strings.Cut(text, " "); !strings.ContainsAny(word, "_./") {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if strings.Contains(text, "\n") || strings.HasSuffix(text, ".") {
		return text
	}
	return text + "."
}
