// Package catalog holds what Hawser knows about each built-in kind, as data:
// where the API serves it, how its fields are spelt in HCL, and which of them
// cannot change. The fields are generated from the Kubernetes API types. All
// of it is static, so it costs nothing when the plugin starts.
package catalog

import "time"

//go:generate go run ../../tools/catalog

// Kind is a built-in kind at its stable API version.
type Kind struct {
	APIVersion string
	Kind       string
	Plural     string
	Namespaced bool
	// Body holds metadata and the other top-level fields, without apiVersion,
	// kind and status. It is nil for a kind that has no typed resource.
	Body *Struct
	// Status is nil for a kind that has none, or no typed resource.
	Status *Struct
}

// Type is a typed Terraform resource. Several may serve one Kind.
type Type struct {
	Name        string // Such as "kubernetes_deployment_v1".
	Description string
	Kind        *Kind
	// Body is Kind.Body, or a variant that only this type has.
	Body *Struct
	// Status is the computed `status` attribute, for the few types that show one.
	Status          *Field
	SchemaVersion   int64
	IdentityVersion int64
	Timeouts        Timeouts
	// Wait is nil where a write is complete once the server has accepted it.
	Wait      *Wait
	Lifecycle Lifecycle
}

// Lifecycle says how a type's objects come to be.
type Lifecycle uint8

// The lifecycles.
const (
	Stored                Lifecycle = iota // Created, updated and deleted like any object.
	DefaultServiceAccount                  // Made by a controller, then adopted.
	SigningRequest                         // Kept only until its certificate is issued.
	TokenRequest                           // One request to a service account. Its Kind has no Plural.
)

// Timeouts are a type's default limits on its operations.
type Timeouts struct {
	Create, Update, Delete, Read time.Duration
}

// Wait says when a type waits for its object to be ready.
type Wait struct {
	// Argument turns the wait on or off. Without one, the type always waits.
	Argument    string
	Description string
	Default     bool
	// Phases makes Argument a list of the phases to accept, not a switch.
	Phases bool
	// OnUpdate is set where an update waits too, and not just a create.
	OnUpdate bool
}

// Struct is an API type, or a variant of one, as HCL spells it.
type Struct struct {
	Fields []Field
}

// Field joins one HCL argument or block to one API field.
type Field struct {
	Name string // In HCL.
	// API is the JSON name. It is empty for a block that only wraps fields of
	// its parent, and for an Unsent argument. Two map fields may share one.
	API         string
	Description string
	Encoding    Encoding
	Shape       Shape
	Flags       Flags
	// Struct describes the value, or each element, of a Nested field.
	Struct *Struct
	// Keys are the API names of the fields that identify a list's elements.
	Keys []string
	// MaxItems limits the number of blocks; 0 is no limit. A Single struct is
	// a list of blocks too, of which only the first is used.
	MaxItems int64
	// Default is planned and sent for a new object that leaves the argument
	// unset. It is in HCL's form: a string, an int64 or a bool.
	Default any
	// Former is a default of hashicorp/kubernetes that new objects do not get.
	// State that holds it stays as it is. It is in HCL's form.
	Former any
	// Implied is what the server stores when the field is omitted, in the
	// API's form. It is nil where the server stores nothing or it varies.
	Implied any
	// ImpliedJSON is Implied for a list or a block, as JSON with sorted keys.
	ImpliedJSON string
	// OnlyWhen keeps the field from being sent unless a sibling has some value.
	OnlyWhen *Condition
	// AssignedWhen narrows ServerAssigned to the objects where it holds.
	AssignedWhen *Condition
	// Alias is a deprecated sibling in the API that must be sent with the same
	// value. Otherwise the server restores a removed value from it.
	Alias string
	// CopiedFrom is a sibling map, named as in the API, from which the server fills in the keys that this one lacks.
	CopiedFrom string
	// Shorthand makes an Unsent argument stand for a value of a sibling.
	Shorthand *Shorthand
}

// Condition holds when the sibling field, named as in the API, equals Value.
// An absent sibling counts as its Implied value.
type Condition struct {
	Sibling string
	Value   string
}

// Encoding says how a value, or each element of a collection, is written.
type Encoding uint8

// The encodings.
const (
	Text        Encoding = iota // A string on both sides.
	Boolean                     // A bool on both sides.
	Integer                     // A whole number on both sides.
	Real                        // Any number on both sides.
	Quantity                    // A string such as "500m".
	IntOrString                 // A string, sent as an integer when it is one.
	DecimalText                 // A string in HCL, an integer in the API.
	OctalText                   // A string such as "0644" in HCL, an integer in the API.
	PlainBytes                  // Plain text in HCL, base64 in the API.
	Base64                      // Base64 on both sides.
	JSON                        // JSON text in HCL, any value in the API.
	Nested                      // A struct: see Field.Struct.
)

// Shape says how many values a field holds in the API, and whether HCL keeps their order.
type Shape uint8

// The shapes. A Map is never Nested.
const (
	Single Shape = iota
	List
	Set
	Map
)

// Flags are the yes-or-no facts about a field.
type Flags uint16

// The flags.
const (
	// Required arguments and blocks must be written.
	Required Flags = 1 << iota
	// ReadOnly attributes are set by the server alone.
	ReadOnly
	// ServerAssigned arguments show the server's value when they are unset.
	ServerAssigned
	// ServerFilled blocks may be in the object though nobody wrote them.
	ServerFilled
	// ZeroIsUnset fields are not sent when HCL has "", 0 or false; the string
	// "0" is sent. Empty collections are never sent, with or without it.
	ZeroIsUnset
	// DashIsEmpty lets "-" stand for an empty string that is sent.
	DashIsEmpty
	// Sensitive values are hidden in plans.
	Sensitive
	// WriteOnly arguments never reach the state. Each has an Unsent sibling
	// whose name adds "_revision".
	WriteOnly
	// Unsent arguments have no API field. They are accepted and kept in state.
	Unsent
	// FanOut lists turn each inner block of an element into an element of its own,
	// in the order of the fields.
	FanOut
	// Attribute makes a Nested field an attribute (`x = {...}`), not a block.
	// A Single one is then an object, not a list.
	Attribute
	// Gated fields are, or on a supported cluster were, behind a feature gate.
	Gated
	// NotOnWindows fields get no Default in a Windows pod, which may not have them.
	NotOnWindows
	// Atomic structs are owned as a whole, not field by field.
	Atomic
)

// Is reports whether the field has any of the flags.
func (f *Field) Is(flags Flags) bool { return f.Flags&flags != 0 }
