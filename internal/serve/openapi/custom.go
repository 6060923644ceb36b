package openapi

import (
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

const (
	xPreserve = "x-kubernetes-preserve-unknown-fields"
	xEmbedded = "x-kubernetes-embedded-resource"
)

// customName returns the model name of a kind without a built-in type, such as com.example.v1.Widget.
func customName(group, version, name string) string {
	labels := strings.FieldsFunc(group, func(r rune) bool { return r == '.' })
	slices.Reverse(labels)
	return strings.Join(append(labels, version, name), ".")
}

// customModel publishes a version's own schema.
func (b *builder) customModel(v *kind.Version) object {
	var o object
	if v.Schema != nil {
		o = v.Schema().Value()
	}
	if o == nil {
		o = object{"type": "object", xPreserve: true}
	}
	if b.v2 && o[xPreserve] == true {
		return object{"type": "object"} // with properties, kubectl would refuse the other fields
	}
	b.publish(o)
	b.addHead(o, "ObjectMeta")
	return o
}

func (b *builder) customList(item, plural, listName string) object {
	o := object{
		"type": "object", "required": []any{"items"}, "description": listName + " is a list of " + item[strings.LastIndexByte(item, '.')+1:],
		"properties": object{"items": object{"type": "array", "description": "List of " + plural + ".", "items": b.refer(item, nil)}},
	}
	b.addHead(o, "ListMeta")
	return o
}

// addHead adds the properties that every resource has.
func (b *builder) addHead(o object, metadata string) {
	properties := jsonx.Ensure(o, "properties")
	for _, name := range [...]string{"apiVersion", "kind"} {
		properties[name] = object{"type": "string", "description": describe("meta.v1.TypeMeta", name)}
	}
	holder := "meta.v1.PartialObjectMetadata"
	if metadata == "ListMeta" {
		holder += "List"
	}
	properties["metadata"] = b.refer(b.meta(metadata), object{"description": describe(holder, "metadata")})
}

// publish turns a node of a CRD's schema, in place, into what clients can read.
func (b *builder) publish(o object) {
	delete(o, "example")
	delete(o, "externalDocs")
	if b.v2 {
		downgrade(o)
	} else if o["x-kubernetes-int-or-string"] == true && o["anyOf"] == nil {
		o["anyOf"] = []any{object{"type": "integer"}, object{"type": "string"}}
	}
	for _, child := range jsonx.Map(o, "properties") {
		if child, ok := child.(object); ok {
			b.publish(child)
		}
	}
	for _, key := range [...]string{"items", "additionalProperties"} {
		if child := jsonx.Map(o, key); child != nil {
			b.publish(child)
		}
	}
	if o[xEmbedded] == true && (!b.v2 || o[xPreserve] != true) {
		b.addHead(o, "ObjectMeta")
		for _, name := range [...]any{"kind", "apiVersion"} {
			if required := jsonx.List(o, "required"); !slices.Contains(required, name) {
				o["required"] = append(required, name)
			}
		}
	}
}

// downgrade drops what OpenAPI v2 cannot say. Where a client that validates by the
// rest would refuse a value that the server accepts, it drops the structure too.
func downgrade(o object) {
	required := slices.DeleteFunc(jsonx.Strings(o, "required"), func(name string) bool {
		return jsonx.Bool(o, "properties", name, "nullable") || jsonx.Bool(o, "additionalProperties", "nullable")
	})
	delete(o, "required")
	setStrings(o, "required", required)
	if o["nullable"] == true || o[xPreserve] == true {
		delete(o, "items")
		delete(o, "properties")
		if o["nullable"] == true || o["type"] == "object" {
			delete(o, "type")
		}
	}
	if o["type"] == "array" && o["items"] == nil {
		delete(o, "type")
	}
	for _, key := range [...]string{"allOf", "anyOf", "oneOf", "not", "nullable", "default"} {
		delete(o, key)
	}
}
