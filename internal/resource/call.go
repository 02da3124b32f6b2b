package resource

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"hawser.local/hawser/internal/value"
)

// Call is one request from Terraform. It ends when the user interrupts the run.
type Call struct {
	context.Context //nolint:containedctx // A Call is the context of one request.
	*Session
	// TypeName is the resource's type, as the user spelt it.
	TypeName string
	// MayDefer is set when Terraform can put off work on an unknown connection.
	MayDefer bool
	// Outcome is shared with the calls made by Within.
	*Outcome
}

// Outcome is what a call reports besides its result.
type Outcome struct {
	Warnings []*Problem
	Deferred bool
}

// Within returns the call with a time limit.
func (c *Call) Within(limit time.Duration) (*Call, context.CancelFunc) {
	bounded := *c
	ctx, cancel := context.WithTimeout(c.Context, limit)
	bounded.Context = ctx
	return &bounded, cancel
}

// Warn adds a warning.
func (c *Call) Warn(summary, format string, args ...any) {
	c.Warnings = append(c.Warnings, &Problem{Summary: summary, Detail: fmt.Sprintf(format, args...)})
}

// Problem is an error or warning as a user reads it: what went wrong, then the
// cause and the remedy.
type Problem struct { //nolint:errname // It is as often a warning.
	Summary string
	Detail  string
	// Path is the argument at fault, if one is.
	Path value.Path
}

func (p *Problem) Error() string { return p.Summary + ": " + p.Detail }

// Invalid returns the error for a bad argument.
func Invalid(path value.Path, format string, args ...any) error {
	return &Problem{Summary: "Invalid " + path.String(), Detail: fmt.Sprintf(format, args...), Path: path}
}

// Panicked returns the error for a panic that is being recovered.
func Panicked(typeName string, cause any) error {
	return &Problem{
		Summary: "Hawser failed unexpectedly",
		Detail:  fmt.Sprintf("This is a bug. Please report it, with this text.\n\n%s: %v\n\n%s", typeName, cause, debug.Stack()),
	}
}
