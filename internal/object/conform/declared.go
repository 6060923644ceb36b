package conform

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/cel"
	"github.com/coracle-k8s/coracle/schema"
)

// This file serves the kinds that a program declares in Go, with a schema and functions of its own.

// CheckDeclared refuses a version whose schema would refuse sound objects, or has keywords that cannot work.
// The schema need not be structural, and its rules may cost more than those of a CRD.
func CheckDeclared(v *kind.Version) error {
	for _, sub := range v.Subresources {
		if sub.Create == nil {
			continue
		}
		if sub.Input == nil || len(sub.Input.Versions) == 0 {
			return fmt.Errorf("its subresource %s has Create, but no Input with a version", sub.Name)
		}
		if err := CheckDeclared(&sub.Input.Versions[0]); err != nil {
			return fmt.Errorf("the Input of its subresource %s: %w", sub.Name, err)
		}
	}
	if v.Codec != nil || v.Schema == nil {
		return nil // a built-in schema waits for its first use
	}
	root, path := v.Schema(), field.NewPath("schema")
	if root == nil {
		return nil
	}
	errs := root.Check(path)
	if faults := root.CheckStructure(path); len(faults) > 0 {
		allowed := func(err *field.Error) bool { return !strings.HasSuffix(err.Field, ".pattern") }
		errs = append(root.CheckKeywords(path), slices.DeleteFunc(faults, allowed)...)
	}
	errs = append(errs, cel.Check(context.Background(), root, path, root)...)
	// What a CRD is merely forbidden, such as a dear rule or uniqueItems, works.
	return errs.Filter(field.NewErrorTypeMatcher(field.ErrorTypeForbidden)).ToAggregate()
}

func (c *bySchema) FitTypes(object kind.Object) bool {
	root := c.schema()
	if root == nil {
		root = &schema.Schema{}
	}
	return fitMembers(root, object, true)
}

// fitMembers passes over the root's metadata, which pruning has given its types, and which is often the largest part.
func fitMembers(s *schema.Schema, object map[string]any, isRoot bool) bool {
	fits := true
	for name, member := range object {
		if isRoot && name == "metadata" {
			continue
		}
		fitted, ok := fitTypes(cmp.Or(s.Properties[name], s.AdditionalProperties), member)
		if _, wasFloat := member.(float64); wasFloat {
			object[name] = fitted
		}
		fits = fits && ok
	}
	return fits
}

func fitTypes(s *schema.Schema, value any) (_ any, fits bool) {
	if s == nil {
		s = &schema.Schema{}
	}
	is := func(name string) bool { return s.Type == "" || s.Type == name }
	switch v := value.(type) {
	case map[string]any:
		fits = fitMembers(s, v, false) && is("object") && !s.IntOrString
	case []any:
		fits = is("array") && !s.IntOrString
		for i, item := range v {
			fitted, ok := fitTypes(s.Items, item)
			if _, wasFloat := item.(float64); wasFloat {
				v[i] = fitted
			}
			fits = fits && ok
		}
	case float64:
		if v == math.Trunc(v) && math.Abs(v) < 1<<63 {
			return fitTypes(s, int64(v))
		}
		fits = is("number") && !s.IntOrString
	case int64:
		fits = is("integer") || is("number")
	case string:
		fits = is("string")
	case bool:
		fits = is("boolean") && !s.IntOrString
	case nil:
		fits = s.Nullable || s.Type == ""
	}
	return value, fits
}
