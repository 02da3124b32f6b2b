package resource

import (
	"context"
	"errors"
	"fmt"
)

// AfterWait returns the error for a wait that did not succeed, or nil if the
// user interrupted it. An error would taint a new object, and the next run
// would delete what was only slow. Terraform starts nothing more either way.
// The caller must record that the object is not ready, so that it is waited for again.
func (c *Call) AfterWait(what fmt.Stringer, target *Target, err error, skipWait string) error {
	if !errors.Is(err, context.Canceled) {
		return WaitFailure(what, target, err, skipWait)
	}
	c.Warn(fmt.Sprintf("%s is not ready yet on %s", what, target), "%s\n\nThe wait was interrupted. The next apply takes it up again.", sentence(err.Error()))
	return nil
}
