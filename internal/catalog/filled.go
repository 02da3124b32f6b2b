package catalog

// Fills reports whether the server gives an object this block or list of the
// struct when nobody wrote it. While it holds only defaults, it then means nothing.
func (s *Struct) Fills(field *Field) bool {
	switch field.API {
	case "metadata", "updateStrategy", "objectSelector":
		return true
	case "securityContext":
		return s.ByAPI("containers") != nil
	case "namespaceSelector":
		// Only in admission. Elsewhere an empty selector widens the choice to every namespace.
		return s.ByAPI("objectSelector") != nil
	}
	return field.Is(ServerFilled) || field.ImpliedJSON != ""
}
