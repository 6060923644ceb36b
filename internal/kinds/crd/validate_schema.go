package crd

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/conform"
	"github.com/coracle-k8s/coracle/schema"
)

func schemaOf(version kind.Object) kind.Object {
	return jsonx.Map(version, "schema", "openAPIV3Schema")
}

// parseSchema goes by the same canonical text as a stored definition has, so both find one entry of the cache.
func parseSchema(root kind.Object) (*conform.Entry, error) {
	return conform.Parse(jsonx.Append(nil, root))
}

func hasStatus(version kind.Object) bool { return jsonx.Map(version, "subresources", "status") != nil }

// A history is the schemas that a definition had before a write.
type history struct {
	byVersion map[string]kind.Object
	// parsed is called only if a schema has changed.
	parsed func() ([]*schema.Schema, sets.Set[string])
}

func historyOf(old kind.Object) history {
	h := history{byVersion: map[string]kind.Object{}}
	for _, version := range jsonx.Maps(old, "spec", "versions") {
		if root := schemaOf(version); root != nil {
			h.byVersion[jsonx.String(version, "name")] = root
		}
	}
	h.parsed = sync.OnceValues(func() (roots []*schema.Schema, unknownFormats sets.Set[string]) {
		unknownFormats = sets.New[string]()
		for _, root := range h.byVersion {
			if e, err := parseSchema(root); err == nil {
				roots = append(roots, e.Root)
				unknownFormats.Insert(e.UnknownFormats()...)
			}
		}
		return roots, unknownFormats
	})
	return h
}

func (r *review) checkSchemas(ctx context.Context) {
	r.checkPreserving()
	before, atTop := historyOf(r.old), common(r.versions, "schema")
	for path, version := range r.each("schema", "validation") {
		path, root := path.Child("openAPIV3Schema"), schemaOf(version)
		if root == nil || r.full() {
			continue
		}
		if hasStatus(version) || atTop && slices.ContainsFunc(r.versions, hasStatus) {
			r.checkRootForStatus(path, root)
		}
		// A schema that stays was accepted once, and checking it again could take long.
		old := before.byVersion[jsonx.String(version, "name")]
		if old == nil || preserves(r.definition) != preserves(r.old) || !jsonx.Equal(root, old) {
			r.checkSchema(ctx, path, root, before)
		}
	}
}

func (r *review) checkSchema(ctx context.Context, path *field.Path, root kind.Object, before history) {
	e, err := parseSchema(root)
	if err != nil {
		r.add(field.Invalid(path, field.OmitValueType{}, err.Error()))
		return
	}
	if r.loose() && !needsStructure(root) {
		r.checkLooseSchema(path, root, e.Root)
		return
	}
	r.add(e.Check(ctx, path, func() []*schema.Schema {
		roots, _ := before.parsed()
		return roots
	})...)
	for _, format := range e.UnknownFormats() {
		if _, known := before.parsed(); !known.Has(format) {
			r.warnings = append(r.warnings, fmt.Sprintf("unrecognized format %q", format))
		}
	}
}

// loose reports whether the definition preserves unknown fields, and may.
func (r *review) loose() bool { return preserves(r.definition) && (r.beta || preserves(r.old)) }

func (r *review) checkPreserving() {
	path := specPath("preserveUnknownFields")
	if preserves(r.definition) && !r.loose() {
		r.add(field.Invalid(path, true, "cannot set to true, set x-kubernetes-preserve-unknown-fields to true in spec.versions[*].schema instead"))
	}
	if preserves(r.definition) && slices.ContainsFunc(r.versions, func(v kind.Object) bool { return uses(schemaOf(v), "default") }) {
		r.add(field.Invalid(path, true, "must be false in order to use defaults in the schema"))
	}
	for i, version := range r.versions {
		if schemaOf(version) == nil && !r.loose() {
			r.add(field.Required(specPath("versions").Index(i).Child("schema", "openAPIV3Schema"), ""))
		}
	}
}

// checkRootForStatus refuses what ties the status to the rest of an object, since a write to the status checks only the status.
func (r *review) checkRootForStatus(path *field.Path, root kind.Object) {
	identified := root["id"] != nil || root["$schema"] != nil || root["$ref"] != nil
	if t := jsonx.String(root, "type"); t != "" && t != "object" && !identified {
		r.add(field.Invalid(path.Child("type"), t, `only "object" is allowed as the type at the root of the schema if the status subresource is enabled`))
		return
	}
	refused := kind.Object{}
	for keyword, value := range root {
		switch keyword {
		case "description", "type", "format", "title", "maximum", "exclusiveMaximum", "minimum", "exclusiveMinimum",
			"maxLength", "minLength", "pattern", "maxItems", "minItems", "uniqueItems", "multipleOf", "required", "items",
			"properties", "externalDocs", "example", "x-kubernetes-preserve-unknown-fields", "x-kubernetes-validations":
		default:
			refused[keyword] = value
		}
	}
	if len(refused) > 0 {
		r.add(field.Invalid(path, refused, "only [Description Type Format Title Maximum ExclusiveMaximum Minimum ExclusiveMinimum "+
			"MaxLength MinLength Pattern MaxItems MinItems UniqueItems MultipleOf Required Items Properties ExternalDocs Example "+
			"XPreserveUnknownFields XValidations] fields are allowed at the root of the schema if the status subresource is enabled"))
	}
}
