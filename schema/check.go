package schema

import (
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Check reports all that the reference refuses in a CRD's openAPIV3Schema at path, but for what needs CEL:
// forbidden keywords, structure, list and map types, patterns, and defaults that are invalid or would be pruned.
// Defaults are checked only once the structure is sound. The schema must have no cycle.
func (s *Schema) Check(path *field.Path) field.ErrorList { return byDefault().Check(s, path) }

// Check is [Schema.Check] for this release.
func (r Release) Check(s *Schema, path *field.Path) field.ErrorList {
	faults, unsupported := s.checkKeywords(path)
	switch {
	case unsupported && len(faults) == 0:
		return field.ErrorList{field.Invalid(path, "", "OpenAPIV3Schema 'schema' is not supported")}
	case unsupported:
		return faults
	}
	errs := s.checkStructure(r, path)
	if len(errs) == 0 {
		errs = s.checkDefaults(r, path)
	}
	return append(errs, faults...)
}

// CheckKeywords is the part of Check that holds even for a schema that need not be structural, as in a v1beta1 CRD.
func (s *Schema) CheckKeywords(path *field.Path) field.ErrorList {
	faults, _ := s.checkKeywords(path)
	return faults
}

func (s *Schema) checkKeywords(path *field.Path) (faults field.ErrorList, unsupported bool) {
	var k keywordChecker
	if s.Nullable {
		k.forbid(path, "nullable", "nullable cannot be true at the root")
	}
	k.node(s, path, place{root: true})
	return k.sorted(), k.unsupported
}

// A checker reports faults in the keywords of a schema's nodes.
type checker struct{ report }

func (c *checker) forbid(node *field.Path, keyword, why string) {
	c.add(func() *field.Error { return field.Forbidden(node.Child(keyword), why) })
}

func (c *checker) require(node *field.Path, keyword, why string) {
	c.add(func() *field.Error { return field.Required(node.Child(keyword), why) })
}

func (c *checker) invalid(node *field.Path, keyword string, value any, why string) {
	c.add(func() *field.Error { return field.Invalid(node.Child(keyword), value, why) })
}

// expect reports a keyword that is absent, or is not what another keyword needs it to be.
func (c *checker) expect(node *field.Path, keyword, value, want, why string) {
	if value == "" {
		c.require(node, keyword, why)
	} else if value != want {
		c.invalid(node, keyword, value, why)
	}
}

func (c *checker) among(node *field.Path, keyword, value string, allowed ...string) {
	if !slices.Contains(allowed, value) {
		c.add(func() *field.Error { return field.NotSupported(node.Child(keyword), value, slices.Clone(allowed)) })
	}
}

// branches yields the schemas in a node's junctors, with their paths.
func (s *Schema) branches(path *field.Path) iter.Seq2[*Schema, *field.Path] {
	return func(yield func(*Schema, *field.Path) bool) {
		names := [...]string{"allOf", "anyOf", "oneOf"}
		for junctor, list := range [...][]*Schema{s.AllOf, s.AnyOf, s.OneOf} {
			for i, branch := range list {
				if !yield(branch, path.Child(names[junctor]).Index(i)) {
					return
				}
			}
		}
		if s.Not != nil {
			yield(s.Not, path.Child("not"))
		}
	}
}
