package crd

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/conform"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/schema"
)

// A definition with spec.preserveUnknownFields, which only v1beta1 can make, neither prunes nor
// defaults. Its schemas only validate, and so need not be structural. Its versions are compiled
// without a Schema, and the kind's Validate applies them instead.

// A Validator checks values against a schema that need not be structural.
type Validator = interface {
	Validate(path *field.Path, value any) field.ErrorList
}

func preserves(definition kind.Object) bool {
	return jsonx.Bool(definition, "spec", "preserveUnknownFields")
}

// needsStructure reports whether a schema uses what has a meaning only in a structural one.
func needsStructure(root kind.Object) bool {
	return uses(root, "default", "x-kubernetes-preserve-unknown-fields", "x-kubernetes-embedded-resource", "x-kubernetes-int-or-string",
		"x-kubernetes-list-type", "x-kubernetes-list-map-keys", "x-kubernetes-map-type", "x-kubernetes-validations")
}

// uses reports whether any node of a schema has one of some keywords.
func uses(node kind.Object, keywords ...string) bool {
	if node == nil {
		return false
	}
	if slices.ContainsFunc(keywords, func(keyword string) bool { return node[keyword] != nil }) {
		return true
	}
	children := slices.Concat(jsonx.Maps(node, "allOf"), jsonx.Maps(node, "anyOf"), jsonx.Maps(node, "oneOf"))
	children = append(children, jsonx.Map(node, "not"), jsonx.Map(node, "items"), jsonx.Map(node, "additionalProperties"))
	for name := range jsonx.Map(node, "properties") {
		children = append(children, jsonx.Map(node, "properties", name))
	}
	return slices.ContainsFunc(children, func(child kind.Object) bool { return uses(child, keywords...) })
}

// checkLooseSchema checks a schema that need not be structural.
func (r *checker) checkLooseSchema(root rule.Value, parsed *schema.Schema) {
	errs := parsed.CheckKeywords(root.Path())
	root.Add(errs)
	if len(errs) > 0 || r.plain == nil || len(parsed.CheckStructure(root.Path())) == 0 {
		return
	}
	if _, err := r.plain(root.Map()); err != nil {
		root.Hidden().Invalid("error building validator: " + err.Error())
	}
}

type violationsKey struct{}

// violations says why a preserving definition's schemas are not structural, or is empty.
func (s *summary) violations() string {
	if !jsonx.Bool(s.spec, "preserveUnknownFields") {
		return ""
	}
	text, _ := store.Memo(s.entry, violationsKey{}, func() (string, error) {
		var errs field.ErrorList
		for i, v := range s.versions() {
			if e, err := conform.Parse(v.schema); err == nil { // it fails where there is no schema
				errs = append(errs, e.Root.CheckStructure(field.NewPath("spec", "versions").Index(i).Child("schema", "openAPIV3Schema"))...)
			}
		}
		if len(errs) == 0 {
			return "", nil
		}
		return errs[:min(len(errs), maxListed)].ToAggregate().Error(), nil
	})
	return text
}

type validateFunc = func(context.Context, *kind.Request) field.ErrorList

// preservingValidator returns the Validate of a preserving definition's kind.
func (d *definitions) preservingValidator(versions []storedVersion) validateFunc {
	byName := map[string]func() validateFunc{}
	for _, v := range versions {
		if v.schema != nil {
			byName[jsonx.String(v.fields, "name")] = sync.OnceValue(func() validateFunc { return d.validatorOf(lazySchema(v.schema)()) })
		}
	}
	return func(ctx context.Context, r *kind.Request) field.ErrorList {
		if validator := byName[r.Version]; validator != nil {
			return validator()(ctx, r)
		}
		return nil
	}
}

// validatorOf falls back on package schema, which knows the same keywords,
// for a definition that was stored when v1beta1 was served and is not now.
func (d *definitions) validatorOf(root *schema.Schema) validateFunc {
	if d.options.Plain != nil && len(root.CheckStructure(nil)) > 0 {
		if validator, err := d.options.Plain(root.Value()); err == nil {
			return func(_ context.Context, r *kind.Request) field.ErrorList { return newErrors(validator, r) }
		}
	}
	rules := conform.Rules(root)
	return func(ctx context.Context, r *kind.Request) (errs field.ErrorList) {
		if errs = conform.BySchema(root, r, r.Subresource == "status"); len(errs) > 0 {
			return errs
		}
		errs, warnings := rules.In(r.Release).Validate(ctx, r.Object, r.OldObject)
		r.Warnings = append(r.Warnings, warnings...)
		return errs
	}
}

// newErrors ratchets without a structure: an update may keep the very errors that the object had.
func newErrors(v Validator, r *kind.Request) field.ErrorList {
	errs := v.Validate(nil, r.Object)
	if len(errs) == 0 || r.OldObject == nil {
		return errs
	}
	before := sets.New[string]()
	for _, err := range v.Validate(nil, r.OldObject) {
		before.Insert(err.Error())
	}
	return slices.DeleteFunc(errs, func(err *field.Error) bool { return before.Has(err.Error()) })
}
