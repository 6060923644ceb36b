// Package schema checks, prunes, defaults and validates JSON values by the
// structural schemas of CustomResourceDefinitions. It needs no server.
package schema

// A Schema is a node of an OpenAPI v3 schema. It must not change once in use.
type Schema struct {
	Type        string
	Format      string
	Title       string
	Description string
	Nullable    bool
	Default     any // a JSON value; nil means none

	Properties map[string]*Schema
	Required   []string
	// AdditionalProperties is the schema of a map's values.
	AdditionalProperties *Schema
	// AdditionalAllowed is set when additionalProperties is true or false instead of a schema.
	AdditionalAllowed *bool
	Items             *Schema

	Enum                               []any
	Pattern                            string
	Minimum, Maximum, MultipleOf       *float64
	ExclusiveMinimum, ExclusiveMaximum bool
	MinLength, MaxLength               *int64
	MinItems, MaxItems                 *int64
	MinProperties, MaxProperties       *int64
	UniqueItems                        bool

	AllOf, AnyOf, OneOf []*Schema
	Not                 *Schema

	PreserveUnknownFields bool     // x-kubernetes-preserve-unknown-fields
	EmbeddedResource      bool     // x-kubernetes-embedded-resource
	IntOrString           bool     // x-kubernetes-int-or-string
	ListType              string   // x-kubernetes-list-type
	ListMapKeys           []string // x-kubernetes-list-map-keys
	MapType               string   // x-kubernetes-map-type
	Rules                 []Rule   // x-kubernetes-validations
	PatchStrategy         string   // x-kubernetes-patch-strategy; built-in kinds only
	PatchMergeKey         string   // x-kubernetes-patch-merge-key; built-in kinds only
}

// A Rule is a CEL validation rule. Package cel compiles and evaluates it.
type Rule struct {
	Rule              string
	Message           string
	MessageExpression string
	Reason            *string
	FieldPath         string
	OptionalOldSelf   *bool
}
