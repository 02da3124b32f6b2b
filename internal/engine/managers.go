package engine

import (
	"slices"
	"strings"
)

// Owner is the field manager that a write goes under, and how it treats others.
type Owner struct {
	Manager string
	// Predecessors wrote this same declaration before, under other names.
	Predecessors []string
	// Force takes back a declared field that a controller has changed.
	Force bool
}

// role says whose hand a field manager is.
type role uint8

const (
	// us is the Owner, or one of its predecessors.
	us role = iota
	// person edits by hand. What a person changes or adds is drift.
	person
	// rollout is `kubectl rollout`, whose marks are neither drift nor a conflict.
	rollout
	// controller is any other program. What it adds is its own.
	controller
)

// consoles are the managers of tools that people edit with, besides kubectl.
// A client that names no manager is recorded under its user agent's first word.
var consoles = []string{"k9s", "oc", "dashboard", "headlamp", "Mozilla", "node-fetch"}

func (o Owner) roleOf(manager string) role {
	switch {
	case manager == o.Manager || slices.Contains(o.Predecessors, manager):
		return us
	case manager == "kubectl-rollout":
		return rollout
	case manager == "kubectl" || manager == "kubectl.exe" || strings.HasPrefix(manager, "kubectl-") || slices.Contains(consoles, manager):
		return person
	}
	return controller
}
