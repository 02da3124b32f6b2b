package resource

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"hawser.local/hawser/internal/value"
)

// Operation is a name in the `timeouts` block.
type Operation string

// The operations.
const (
	Creating Operation = "create"
	Reading  Operation = "read"
	Updating Operation = "update"
	Deleting Operation = "delete"
)

// DefaultTimeout bounds an operation that has no limit of its own.
const DefaultTimeout = 20 * time.Minute

// DefaultPatience bounds the wait for an object's kind or namespace, unless
// the user set a timeout. A misspelt one is reported after this long.
const DefaultPatience = time.Minute

// TimeoutsBlock is the block that bounds each operation.
func TimeoutsBlock() *tfprotov6.SchemaNestedBlock {
	block := SingleBlock("timeouts", "Limits on each operation, its waits and retries included.")
	for _, operation := range []Operation{Creating, Reading, Updating, Deleting} {
		block.Block.Attributes = append(block.Block.Attributes, Optional(string(operation), tftypes.String, `A duration such as "90s" or "10m".`))
	}
	return block
}

// TimeoutBlock is the `timeouts` block of a type that has only one operation.
func TimeoutBlock(operation Operation, description string) *tfprotov6.SchemaNestedBlock {
	return SingleBlock("timeouts", "Time limits.", Optional(string(operation), tftypes.String, description))
}

// Timeout returns the limit that the `timeouts` block sets, or 0.
func Timeout(arguments value.Object, operation Operation) time.Duration {
	limit, _ := time.ParseDuration(value.Text(value.Block(arguments["timeouts"])[string(operation)]))
	return limit
}

// Patience returns how long an operation waits for something that it needs to appear.
func Patience(arguments value.Object, operation Operation) time.Duration {
	return cmp.Or(Timeout(arguments, operation), DefaultPatience)
}

// WithinTimeout returns the call with the limit of the `timeouts` block, or else DefaultTimeout.
func (c *Call) WithinTimeout(arguments value.Object, operation Operation) (*Call, context.CancelFunc) {
	return c.Within(cmp.Or(Timeout(arguments, operation), DefaultTimeout))
}

func validateTimeouts(config value.Object) error {
	var problems []error
	path, limits := value.Path{"timeouts"}, value.Block(config["timeouts"])
	if _, listed := config["timeouts"].([]any); listed {
		path = path.To(0)
	}
	for _, name := range slices.Sorted(maps.Keys(limits)) {
		if text := value.Text(limits[name]); text != "" && Timeout(config, Operation(name)) <= 0 {
			problems = append(problems, Invalid(path.To(name), `%q is not a positive duration. Write one such as "90s" or "10m".`, text))
		}
	}
	return errors.Join(problems...)
}
