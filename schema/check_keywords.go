package schema

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A keywordChecker applies the rules that hold for every node, structural or not.
type keywordChecker struct {
	checker
	// unsupported is set by a keyword that keeps the schema from being read as structural at all.
	unsupported bool
}

// A place is where in a resource a node applies.
type place struct {
	root       bool
	inHeader   bool   // at or below apiVersion, kind or metadata
	noDefaults string // why defaults are forbidden here, if they are
}

func (k *keywordChecker) node(s *Schema, path *field.Path, at place) {
	k.extras(s, path, at)
	k.own(s, path, at)
	k.listType(s, path)
	below := at
	below.root = false
	for name, p := range s.Properties {
		there := below
		if jsonx.IsHeader(name) && at.root {
			there.inHeader, there.noDefaults = true, "in top-level "+name
		} else if jsonx.IsHeader(name) && s.EmbeddedResource {
			there.inHeader = true
		}
		k.node(p, path.Child("properties").Key(name), there)
	}
	if s.AdditionalProperties != nil {
		there := below
		if at.inHeader {
			there.noDefaults = "inside additionalProperties applying to object metadata"
		}
		k.node(s.AdditionalProperties, path.Child("additionalProperties"), there)
	}
	if s.Items != nil {
		k.node(s.Items, path.Child("items"), below)
	}
	for branch, path := range s.branches(path) {
		k.node(branch, path, below)
	}
}

func (k *keywordChecker) extras(s *Schema, path *field.Path, at place) {
	for keyword, value := range s.extra {
		switch keyword {
		case "id", "$ref", "additionalItems", "definitions", "dependencies", "patternProperties":
			k.forbid(path, keyword, keyword+" is not supported")
		case "items":
			k.forbid(path, keyword, "items must be a schema object and not an array")
		case xPreserveUnknownFields:
			k.invalid(path, keyword, false, "must be true or undefined")
		case "$schema": // reported only if nothing else is
		default:
			continue
		}
		if listed, _ := value.(map[string]any); keyword != "dependencies" || len(listed) > 0 {
			k.unsupported = true
		}
		k.inside(path.Child(keyword), keyword, value, place{inHeader: at.inHeader, noDefaults: at.noDefaults})
	}
}

// inside checks the schemas that a forbidden keyword holds.
func (k *keywordChecker) inside(path *field.Path, keyword string, value any, at place) {
	check := func(value any, path *field.Path) {
		if source, ok := value.(map[string]any); ok {
			if s, err := FromValue(source); err == nil {
				k.node(s, path, at)
			}
		}
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			check(item, path.Index(i))
		}
	case map[string]any:
		for name, item := range value {
			if keyword != "additionalItems" {
				check(item, path.Key(name))
			}
		}
	}
}

func (k *keywordChecker) own(s *Schema, path *field.Path, at place) {
	if s.Type == "null" {
		k.forbid(path, "type", "type cannot be set to null, use nullable as an alternative")
	}
	if s.Type != "" {
		k.among(path, "type", s.Type, "array", "boolean", "integer", "number", "object", "string")
	}
	if s.Default != nil && at.noDefaults != "" {
		k.forbid(path, "default", "must not be set "+at.noDefaults)
	}
	if s.EmbeddedResource && at.inHeader {
		k.forbid(path, xEmbeddedResource, "must not be used inside of resource meta")
	}
	if s.UniqueItems {
		k.forbid(path, "uniqueItems", "uniqueItems cannot be set to true since the runtime complexity becomes quadratic")
	}
	if len(s.Properties) > 0 && (s.AdditionalProperties != nil || s.closed()) {
		k.forbid(path, "additionalProperties", "additionalProperties and properties are mutual exclusive")
	}
	if s.hasMapType() {
		k.expect(path, "type", s.Type, "object", "must be object if x-kubernetes-map-type is specified")
		k.among(path, xMapType, s.MapType, "atomic", "granular")
	}
}

func (s *Schema) hasMapType() bool  { return s.MapType != "" || s.extra[xMapType] != nil }
func (s *Schema) hasListType() bool { return s.ListType != "" || s.extra[xListType] != nil }

func (k *keywordChecker) listType(s *Schema, path *field.Path) {
	if len(s.ListMapKeys) > 0 {
		k.expect(path, xListType, s.ListType, "map", "must be map if x-kubernetes-list-map-keys is non-empty")
	}
	if !s.hasListType() {
		return
	}
	k.expect(path, "type", s.Type, "array", "must be array if x-kubernetes-list-type is specified")
	k.among(path, xListType, s.ListType, "atomic", "set", "map")
	if (s.ListType == "set" || s.ListType == "map") && s.Items != nil && s.Items.Nullable {
		k.forbid(path.Child("items"), "nullable", "cannot be nullable when x-kubernetes-list-type is "+s.ListType)
	}
	if s.ListType == "set" && s.Type == "array" && s.Items != nil {
		k.setItems(s.Items, path.Child("items"))
	}
	if s.ListType == "map" {
		k.mapList(s, path)
	}
}

func (k *keywordChecker) setItems(items *Schema, path *field.Path) {
	const why = "must be atomic as item of a list with x-kubernetes-list-type=set"
	var quoted any // the reference quotes the list type in both errors
	if items.hasListType() {
		quoted = items.ListType
	}
	if items.Type == "array" && items.hasListType() && items.ListType != "atomic" {
		k.invalid(path, xListType, quoted, why)
	}
	if items.Type == "object" && items.MapType != "atomic" {
		k.invalid(path, xMapType, quoted, why)
	}
}

func (k *keywordChecker) mapList(s *Schema, path *field.Path) {
	if len(s.ListMapKeys) == 0 {
		k.require(path, xListMapKeys, "must not be empty if x-kubernetes-list-type is map")
	}
	if tuple := s.extra["items"]; tuple != nil {
		k.invalid(path, "items", tuple, "must only have a single schema if x-kubernetes-list-type is map")
		return
	}
	if s.Items == nil {
		k.require(path, "items", "must have a schema if x-kubernetes-list-type is map")
		return
	}
	isObject := s.Items.Type == "object"
	if !isObject {
		k.invalid(path.Child("items"), "type", s.Items.Type, "must be object if parent array's x-kubernetes-list-type is map")
	}
	required, seen := map[string]bool{}, map[string]bool{}
	for _, name := range s.Items.Required {
		required[name] = true
	}
	for _, name := range s.ListMapKeys {
		if key := s.Items.Properties[name]; key != nil {
			k.mapKey(key, path.Child("items", "properties").Key(name), required[name], isObject)
		} else if isObject {
			k.invalid(path, xListMapKeys, s.ListMapKeys, "entries must all be names of item properties")
		}
		if seen[name] && isObject {
			k.invalid(path, xListMapKeys, s.ListMapKeys, "must not contain duplicate entries")
		}
		seen[name] = true
	}
}

func (k *keywordChecker) mapKey(key *Schema, path *field.Path, required, inObject bool) {
	if inObject && (key.Type == "array" || key.Type == "object") {
		k.invalid(path, "type", "object", "must be a scalar type if parent array's x-kubernetes-list-type is map")
	}
	if !required && key.Default == nil {
		k.require(path, "default", "this property is in x-kubernetes-list-map-keys, so it must have a default or be a required property")
	}
	if key.Nullable {
		k.forbid(path, "nullable", "this property is in x-kubernetes-list-map-keys, so it cannot be nullable")
	}
}
