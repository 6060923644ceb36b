package crd

import (
	"errors"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

const maxSelectableFields = 8

// checkSelectableFields keeps a quirk of the reference, which looks for the schema only beside
// the fields: either all versions agree on both, or on neither.
func (r *checker) checkSelectableFields() {
	atTop, schemaAtTop := common(r.versions, "selectableFields"), common(r.versions, "schema")
	for fields, version := range r.each("selectableFields", "selectableFields") {
		switch root := schemaOf(version); {
		case root != nil && atTop == schemaAtTop:
			checkSelectable(fields, root)
		case atTop:
			fields.With("").Invalid("may only be set when validations.schema is included")
		default:
			fields.With("").Invalid("may only be set when `version.schema.openAPIV3Schema` is not included")
		}
	}
}

func checkSelectable(fields rule.Value, root kind.Object) {
	seen := rule.Seen{}
	for selectable := range fields.Items() {
		path := selectable.At("jsonPath")
		if !path.Need() {
			continue
		}
		node, err := schemaAt(root, path.Str())
		if err != nil {
			path.Invalid("is an invalid path: " + err.Error())
			continue
		}
		if strings.HasPrefix(path.Str()+".", ".metadata.") {
			path.Invalid("must not point to fields in metadata")
		}
		if !rule.Of(node).At("type").Is("string", "boolean", "integer") {
			path.Invalid("must point to a field of type string, boolean or integer. Enum string fields and strings with formats are allowed.")
		}
		path.Unique(seen)
	}
	if len(seen) > maxSelectableFields {
		fields.Add(field.ErrorList{field.TooMany(fields.Path(), len(seen), maxSelectableFields)})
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
