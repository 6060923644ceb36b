package crd

import (
	"errors"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

const maxSelectableFields = 8

// checkSelectableFields keeps a quirk of the reference, which looks for the schema only beside
// the fields: either all versions agree on both, or on neither.
func (r *review) checkSelectableFields() {
	atTop, schemaAtTop := common(r.versions, "selectableFields"), common(r.versions, "schema")
	for path, version := range r.each("selectableFields", "selectableFields") {
		switch root := schemaOf(version); {
		case root != nil && atTop == schemaAtTop:
			r.checkSelectable(path, jsonx.Maps(version, "selectableFields"), root)
		case atTop:
			r.add(field.Invalid(path, "", "may only be set when validations.schema is included"))
		default:
			r.add(field.Invalid(path, "", "may only be set when `version.schema.openAPIV3Schema` is not included"))
		}
	}
}

func (r *review) checkSelectable(path *field.Path, fields []kind.Object, root kind.Object) {
	seen := sets.New[string]()
	for i, selectable := range fields {
		at, text := path.Index(i).Child("jsonPath"), jsonx.String(selectable, "jsonPath")
		if text == "" {
			r.add(field.Required(at, ""))
			continue
		}
		node, err := schemaAt(root, text)
		if err != nil {
			r.add(field.Invalid(at, text, "is an invalid path: "+err.Error()))
			continue
		}
		if strings.HasPrefix(text+".", ".metadata.") {
			r.add(field.Invalid(at, text, "must not point to fields in metadata"))
		}
		if t := jsonx.String(node, "type"); t != "string" && t != "boolean" && t != "integer" {
			r.add(field.Invalid(at, text, "must point to a field of type string, boolean or integer. Enum string fields and strings with formats are allowed."))
		}
		if seen.Has(text) {
			r.add(field.Duplicate(at, text))
		}
		seen.Insert(text)
	}
	if len(seen) > maxSelectableFields {
		r.add(field.TooMany(path, len(seen), maxSelectableFields))
	}
}

// schemaAt follows a path such as ".spec.size" through properties and the values of maps.
func schemaAt(node kind.Object, path string) (kind.Object, error) {
	for path != "" {
		var token string
		switch token, path = nextToken(path); {
		case token == "[":
			return nil, errors.New("array notation is not allowed")
		case token != ".":
			return nil, errors.New("expected [ or . but got: " + token)
		case path == "":
			return nil, errors.New("unexpected end of JSON path")
		}
		token, path = nextToken(path)
		switch property := jsonx.Map(node, "properties", token); {
		case property != nil:
			node = property
		case node["properties"] == nil && node["additionalProperties"] != nil:
			node = jsonx.Map(node, "additionalProperties")
		default:
			return nil, errors.New("does not refer to a valid field")
		}
	}
	return node, nil
}

// nextToken cuts a dot, a bracket or a name from a path that is not empty.
func nextToken(path string) (token, rest string) {
	end := strings.IndexAny(path, ".[]")
	if end < 0 {
		return path, ""
	}
	end = max(end, 1)
	return path[:end], path[end:]
}
