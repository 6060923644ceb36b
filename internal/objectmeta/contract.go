// Package objectmeta holds the rules of an object's metadata.
package objectmeta

import "k8s.io/apimachinery/pkg/util/validation/field"

// Coerce makes object["metadata"] what a round trip through ObjectMeta would leave, in place, and returns
// the paths of the unknown fields that it dropped ("metadata.x"). The error is the reference's for a wrong type.
// It leaves the inside of each managedFields entry's fieldsV1 alone.
func Coerce(object map[string]any) (unknown []string, err error) { panic("pending") }

// A NameRule lists what is wrong with a name, or with a prefix of generated names.
type NameRule = func(name string, prefix bool) []string

// Rules for names, with the messages of 1.34.
func Subdomain(name string, prefix bool) []string    { panic("pending") }
func DNSLabel(name string, prefix bool) []string     { panic("pending") }
func DNS1035Label(name string, prefix bool) []string { panic("pending") }
func PathSegment(name string, prefix bool) []string  { panic("pending") }

// QualifiedName and LabelValue list what is wrong with a label's key and value.
func QualifiedName(s string) []string { panic("pending") }
func LabelValue(s string) []string    { panic("pending") }

// Validate checks coerced metadata: names, labels, annotations, owners, finalizers, managedFields.
func Validate(meta map[string]any, namespaced bool, name NameRule, path *field.Path) field.ErrorList {
	panic("pending")
}

// ValidateUpdate is what the reference checks between old and new metadata: the immutable fields, new finalizers
// on a terminating object, resourceVersion, generation, and again labels, annotations, owners and managedFields.
func ValidateUpdate(meta, old map[string]any, path *field.Path) field.ErrorList { panic("pending") }
