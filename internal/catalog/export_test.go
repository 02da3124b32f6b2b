package catalog

// KindsWithImmutables lets the tests find every row of the table.
func KindsWithImmutables() (groupKinds []string) {
	for _, entry := range immutables {
		groupKinds = append(groupKinds, entry.groupKind)
	}
	return groupKinds
}
