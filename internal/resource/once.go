package resource

// isSpent reports whether an object that is missing from its own cluster did
// its work and was cleared away, so that it is not to be made again.
func isSpent(options Options, memory Memory) bool { return options.Once && !memory.Unready }

// staysSpent plans a spent object, unless its declaration changes.
func (p *planning) staysSpent() (Plan, bool) {
	if p.missing.cluster != sameCluster || !isSpent(p.Options(p.draft), p.memory) || p.writes() {
		return Plan{}, false
	}
	p.memory.Intent = spent
	return planOf(p.draft), true
}

// leaveSpent applies a change to the arguments that are no part of the object.
func leaveSpent(planned Instance, memory Memory) Instance {
	memory.Refreshed, memory.Intent = Unrefreshed, ""
	return Instance{planned.State, memory.Private()}
}
