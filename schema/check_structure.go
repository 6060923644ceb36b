package schema

import (
	"regexp/syntax"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// CheckStructure is the part of Check that reports what keeps a schema from being structural:
// outside of junctors every node has a type, and inside them nothing bears on pruning, defaults or merging.
func (s *Schema) CheckStructure(path *field.Path) field.ErrorList {
	return s.checkStructure(byDefault(), path)
}

func (s *Schema) checkStructure(r Release, path *field.Path) field.ErrorList {
	c := structureChecker{strict: r.strict(), patterns: map[string]error{}}
	c.node(s, path, "at the root")
	c.root(s, path)
	for branch, at := range s.branches(path) {
		c.covered(s, path, branch, at)
	}
	return c.sorted()
}

type structureChecker struct {
	checker
	strict   bool             // the release is
	patterns map[string]error // generated schemas repeat a few patterns many times
}

func (c *structureChecker) root(s *Schema, path *field.Path) {
	if s.Type != "" && s.Type != "object" {
		c.invalid(path, "type", s.Type, "must be object at the root")
	}
	if s.hasAdditional() {
		c.forbid(path, "additionalProperties", "must not be used at the root")
	}
	if !s.EmbeddedResource {
		c.header(s, path)
	}
	if metadata := s.Properties["metadata"]; metadata != nil && !c.constrainsOnlyNames(metadata) {
		c.add(func() *field.Error {
			return field.Forbidden(path.Child("properties").Key("metadata"),
				"must not specify anything other than name and generateName, but metadata is implicitly specified")
		})
	}
}

func (c *structureChecker) constrainsOnlyNames(s *Schema) bool {
	for name := range s.Properties {
		if name != "name" && name != "generateName" {
			return false
		}
	}
	return c.saysOnly(s, "type", "default", "properties")
}

// saysOnly reports whether a node has no keywords but the given ones. Until 1.34 those that only document it do not count.
func (c *structureChecker) saysOnly(s *Schema, keywords ...string) bool {
	value := s.Value()
	if !c.strict {
		keywords = append(keywords, "example", "externalDocs")
	}
	for _, keyword := range keywords {
		delete(value, keyword)
	}
	return len(value) == 0
}

// node checks a node outside of junctors. where says what it describes, for the error about a missing type.
func (c *structureChecker) node(s *Schema, path *field.Path, where string) {
	if s.EmbeddedResource {
		c.embedded(s, path)
	} else if s.Type == "" && !s.IntOrString && !s.PreserveUnknownFields {
		c.require(path, "type", "must not be empty "+where)
	}
	if s.IntOrString && s.PreserveUnknownFields {
		c.invalid(path, xPreserveUnknownFields, true, "must be false if x-kubernetes-int-or-string is true")
	}
	if s.Items != nil {
		c.node(s.Items, path.Child("items"), "for specified array items")
	} else if s.Type == "array" {
		c.require(path, "items", "must be specified")
	}
	for name, p := range s.Properties {
		c.node(p, path.Child("properties").Key(name), "for specified object fields")
	}
	if s.AdditionalProperties != nil {
		c.node(s.AdditionalProperties, path.Child("additionalProperties"), "for specified object fields")
	}
	c.pattern(s, path)
	for branch, at := range s.branches(path) {
		switch {
		case c.spellsIntOrString(s, branch):
		case len(s.AllOf) > 0 && branch == s.AllOf[0]:
			c.nested(branch, at, true)
		default:
			c.nested(branch, at, false)
		}
	}
}

// spellsIntOrString reports whether branch is in an anyOf of exactly integer and string, where types are allowed.
func (c *structureChecker) spellsIntOrString(s, branch *Schema) bool {
	return len(s.AnyOf) == 2 && (branch == s.AnyOf[0] || branch == s.AnyOf[1]) &&
		s.AnyOf[0].Type == "integer" && s.AnyOf[1].Type == "string" && c.saysOnly(s.AnyOf[0], "type") && c.saysOnly(s.AnyOf[1], "type")
}

func (c *structureChecker) embedded(s *Schema, path *field.Path) {
	c.expect(path, "type", s.Type, "object", "must be object if x-kubernetes-embedded-resource is true")
	if s.IntOrString {
		c.invalid(path, xEmbeddedResource, true, "must be false if x-kubernetes-int-or-string is true")
	}
	if s.hasAdditional() {
		c.forbid(path, "additionalProperties", "must not be used if x-kubernetes-embedded-resource is set")
	}
	if !s.PreserveUnknownFields && len(s.Properties) == 0 {
		c.require(path, "properties", "must not be empty if x-kubernetes-embedded-resource is true without x-kubernetes-preserve-unknown-fields")
	}
	c.header(s, path)
}

func (c *structureChecker) header(s *Schema, path *field.Path) {
	for _, f := range [][2]string{{"apiVersion", "string"}, {"kind", "string"}, {"metadata", "object"}} {
		if p := s.Properties[f[0]]; p != nil && p.Type != f[1] {
			c.invalid(path.Child("properties").Key(f[0]), "type", p.Type, "must be "+f[1])
		}
	}
}

func (c *structureChecker) pattern(s *Schema, path *field.Path) {
	if s.Pattern == "" {
		return
	}
	err, parsed := c.patterns[s.Pattern]
	if !parsed {
		_, err = syntax.Parse(s.Pattern, syntax.Perl)
		c.patterns[s.Pattern] = err
	}
	if err != nil {
		c.invalid(path, "pattern", s.Pattern, "must be a valid regular expression, but isn't: "+err.Error())
	}
}

// nested checks a node inside a junctor. Only the first branch of an allOf may spell out int-or-string.
func (c *structureChecker) nested(s *Schema, path *field.Path, firstOfAll bool) {
	for _, rule := range []struct {
		keyword, must string
		set           bool
	}{
		{"type", "empty", s.Type != ""},
		{"title", "empty", s.Title != ""},
		{"description", "empty", s.Description != ""},
		{"default", "undefined", s.Default != nil},
		{"nullable", "false", s.Nullable},
		{"additionalProperties", "undefined", s.AdditionalProperties != nil || s.hasAdditional() && !s.closed()},
		{xPreserveUnknownFields, "false", s.PreserveUnknownFields},
		{xEmbeddedResource, "false", s.EmbeddedResource},
		{xIntOrString, "false", s.IntOrString},
		{xListMapKeys, "empty", len(s.ListMapKeys) > 0},
		{xListType, "undefined", s.hasListType()},
		{xMapType, "undefined", s.hasMapType()},
		{xValidations, "empty", len(s.Rules) > 0},
	} {
		if rule.set {
			c.forbid(path, rule.keyword, "must be "+rule.must+" to be structural")
		}
	}
	c.pattern(s, path)
	for name, p := range s.Properties {
		at := path.Child("properties").Key(name)
		if name == "metadata" {
			c.add(func() *field.Error { return field.Forbidden(at, "must not be specified in a nested context") })
		}
		c.nested(p, at, false)
	}
	if s.Items != nil {
		c.nested(s.Items, path.Child("items"), false)
	}
	for branch, at := range s.branches(path) {
		if !firstOfAll || !c.spellsIntOrString(s, branch) {
			c.nested(branch, at, false)
		}
	}
}

// covered checks that s declares each field that a branch mentions. The reference asks this only of the root's junctors.
func (c *structureChecker) covered(s *Schema, path *field.Path, branch *Schema, branchPath *field.Path) {
	if s == nil {
		c.add(func() *field.Error { return field.Required(path, "because it is defined in "+branchPath.String()) })
		return
	}
	for inner, at := range branch.branches(branchPath) {
		c.covered(s, path, inner, at)
	}
	if branch.Items != nil {
		c.covered(s.Items, path.Child("items"), branch.Items, branchPath.Child("items"))
	}
	for name, p := range branch.Properties {
		c.covered(s.Properties[name], path.Child("properties").Key(name), p, branchPath.Child("properties").Key(name))
	}
}
