package crd

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/conform"
	"github.com/coracle-k8s/coracle/internal/object/rule"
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

func historyOf(in release.Release, old kind.Object) history {
	h := history{byVersion: map[string]kind.Object{}}
	for _, version := range jsonx.Maps(old, "spec", "versions") {
		if root := schemaOf(version); root != nil {
			h.byVersion[jsonx.String(version, "name")] = root
		}
	}
	h.parsed = sync.OnceValues(func() (roots []*schema.Schema, warnings sets.Set[string]) {
		warnings = sets.New[string]()
		for _, root := range h.byVersion {
			if e, err := parseSchema(root); err == nil {
				roots = append(roots, e.Root)
				warnings.Insert(e.Warnings(in)...)
			}
		}
		return roots, warnings
	})
	return h
}

func (r *checker) checkSchemas(ctx context.Context) {
	r.checkPreserving()
	before, atTop := historyOf(r.spec.Release(), r.old), common(r.versions, "schema")
	for holder, version := range r.each("schema", "validation") {
		root := holder.At("openAPIV3Schema")
		if !root.Set() || r.report.Full() {
			continue
		}
		if hasStatus(version) || atTop && slices.ContainsFunc(r.versions, hasStatus) {
			checkRootForStatus(root)
		}
		// A schema that stays was accepted once, and checking it again could take long.
		old := before.byVersion[jsonx.String(version, "name")]
		if old == nil || preserves(r.definition) != preserves(r.old) || !jsonx.Equal(root.V, old) {
			r.checkSchema(ctx, root, before)
		}
	}
}

func (r *checker) checkSchema(ctx context.Context, root rule.Value, before history) {
	e, err := parseSchema(root.Map())
	if err != nil {
		root.Hidden().Invalid(err.Error())
		return
	}
	if r.loose() && !needsStructure(root.Map()) {
		r.checkLooseSchema(root, e.Root)
		return
	}
	root.Add(e.Check(ctx, root.Release(), root.Path(), func() []*schema.Schema {
		roots, _ := before.parsed()
		return roots
	}))
	for _, warning := range e.Warnings(root.Release()) {
		if _, given := before.parsed(); !given.Has(warning) {
			root.Note("%s", warning)
		}
	}
}

// loose reports whether the definition preserves unknown fields, and may.
func (r *checker) loose() bool { return preserves(r.definition) && (r.beta || preserves(r.old)) }

func (r *checker) checkPreserving() {
	preserve := r.spec.At("preserveUnknownFields")
	if preserve.True() && !r.loose() {
		preserve.Invalid("cannot set to true, set x-kubernetes-preserve-unknown-fields to true in spec.versions[*].schema instead")
	}
	if preserve.True() && slices.ContainsFunc(r.versions, func(v kind.Object) bool { return uses(schemaOf(v), "default") }) {
		preserve.Invalid("must be false in order to use defaults in the schema")
	}
	if !r.loose() {
		for version := range r.spec.At("versions").Items() {
			version.At("schema", "openAPIV3Schema").Exists("")
		}
	}
}

// checkRootForStatus refuses what ties the status to the rest of an object, since a write to the status checks only the status.
func checkRootForStatus(root rule.Value) {
	if t := root.At("type"); !t.Is("", "object") && root.Present("id", "$schema", "$ref") == nil {
		t.Invalid(`only "object" is allowed as the type at the root of the schema if the status subresource is enabled`)
		return
	}
	refused := root.Without("description", "type", "format", "title", "maximum", "exclusiveMaximum", "minimum", "exclusiveMinimum",
		"maxLength", "minLength", "pattern", "maxItems", "minItems", "uniqueItems", "multipleOf", "required", "items",
		"properties", "externalDocs", "example", "x-kubernetes-preserve-unknown-fields", "x-kubernetes-validations")
	if len(refused) > 0 {
		root.With(refused).Invalid("only [Description Type Format Title Maximum ExclusiveMaximum Minimum ExclusiveMinimum " +
			"MaxLength MinLength Pattern MaxItems MinItems UniqueItems MultipleOf Required Items Properties ExternalDocs Example " +
			"XPreserveUnknownFields XValidations] fields are allowed at the root of the schema if the status subresource is enabled")
	}
}
