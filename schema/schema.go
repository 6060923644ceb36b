// Package schema checks, prunes, defaults and validates JSON values by the
// structural schemas of CustomResourceDefinitions. It needs no server.
//
// A JSON value is nil, a bool, string, int64 or float64, or a []any or map[string]any
// of JSON values: what an unstructured Kubernetes object holds. A server takes each
// object through [Schema.Prune], [Schema.ApplyDefaults] and [Schema.Validate], in that
// order. Verdicts and messages are those of kube-apiserver, quirks included: see [Release].
package schema

import "sync/atomic"

// A Schema is a node of an OpenAPI v3 schema, from [Parse] or written as a literal. Its methods are
// safe for concurrent use. They remember what they derive, so a Schema in use must not be changed or copied.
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

	// extra holds the keywords of the source that no field can express, for Value and Check.
	extra map[string]any

	traits atomic.Uint32
	memo   atomic.Pointer[memo]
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

// child returns the schema of an object's field, or nil, and whether it comes from Properties.
func (s *Schema) child(key string) (child *Schema, declared bool) {
	if p := s.Properties[key]; p != nil {
		return p, true
	}
	return s.AdditionalProperties, false
}

// hasAdditional reports whether additionalProperties is there in any form.
func (s *Schema) hasAdditional() bool {
	return s.AdditionalProperties != nil || s.AdditionalAllowed != nil
}

// closed reports whether additionalProperties is false.
func (s *Schema) closed() bool { return s.AdditionalAllowed != nil && !*s.AdditionalAllowed }
