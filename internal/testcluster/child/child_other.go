//go:build !linux

package child

import "os/exec"

// With no death signal, the child stays in our process group, where Ctrl-C reaches it.
func tieToParent(*exec.Cmd) {}
