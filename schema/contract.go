package schema

import "k8s.io/apimachinery/pkg/util/validation/field"

// Parse reads a schema from JSON or YAML.
func Parse(data []byte) (*Schema, error) { panic("pending") }

// FromValue reads a schema from a decoded JSON value, which it may keep parts of.
func FromValue(value map[string]any) (*Schema, error) { panic("pending") }

// Value returns the schema as a JSON value, for OpenAPI.
func (s *Schema) Value() map[string]any { panic("pending") }

// Check reports all that the reference refuses in a CRD's openAPIV3Schema at path, but for what needs CEL:
// forbidden keywords, structure, list and map types, patterns, and defaults that are invalid or would be pruned.
func (s *Schema) Check(path *field.Path) field.ErrorList { panic("pending") }

// Prune drops, in place, a resource's unknown fields and the nulls that are neither allowed nor defaulted,
// and returns the sorted paths of the unknown fields. It leaves the root's apiVersion, kind and metadata alone,
// and coerces those of embedded resources; the error is for one of these that has the wrong type.
func (s *Schema) Prune(object map[string]any) (unknown []string, err error) { panic("pending") }

// ApplyDefaults fills in defaults, in place.
func (s *Schema) ApplyDefaults(value any) { panic("pending") }

// Validate checks a value: its keywords, embedded resources, and list types. The path may be nil.
func (s *Schema) Validate(path *field.Path, value any) field.ErrorList { panic("pending") }

// ValidateUpdate is Validate with ratcheting: it lets pass what was as wrong in old.
func (s *Schema) ValidateUpdate(path *field.Path, value, old any) field.ErrorList { panic("pending") }
