package crd

import (
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

// The scopes.
const (
	scopeCluster    = "Cluster"
	scopeNamespaced = "Namespaced"
)

// A review is the validation of one write of a definition.
//
// The reference validates a form of its own, in which whatever all versions agree on stands once at the top
// of the spec, and some fields have other names. Errors have the paths of that form, as clients know them.
type review struct {
	definition, old kind.Object // old is nil for a creation
	spec            kind.Object
	versions        []kind.Object
	beta            bool // the request was in v1beta1, although the fields above are not
	plain           func(schema map[string]any) (Validator, error)

	errs     field.ErrorList
	warnings []string
}

// maxErrors bounds a refusal, in which one error may repeat much of the definition.
const maxErrors = 200

func (r *review) add(errs ...*field.Error) {
	if !r.full() {
		r.errs = append(r.errs, errs...)
	}
}

func (r *review) full() bool { return len(r.errs) >= maxErrors }

func specPath(more ...string) *field.Path { return field.NewPath("spec", more...) }

func (d *Definitions) validate(ctx context.Context, request *kind.Request) field.ErrorList {
	r := review{definition: request.Object, old: request.OldObject, beta: request.Version == betaVersion, plain: d.options.Plain}
	if r.beta {
		spec := jsonx.Map(r.definition, "spec")
		if err := checkCopies(spec); err != nil {
			return field.ErrorList{field.Forbidden(specPath("versions"), err.Error())}
		}
		r.add(validateBeta(spec)...)
		r.definition, r.old = asV1(r.definition), asV1(r.old)
	}
	r.spec, r.versions = jsonx.Map(r.definition, "spec"), jsonx.Maps(r.definition, "spec", "versions")
	r.add(namesOf(jsonx.Map(r.definition, "status", "acceptedNames")).validate(field.NewPath("status", "acceptedNames"))...)
	if request.Subresource == "status" {
		return r.errs
	}
	if r.old == nil {
		r.checkName()
	} else {
		r.checkImmutable()
	}
	r.checkGroupAndScope()
	r.checkVersions()
	r.checkNames()
	r.checkSchemas(ctx)
	r.checkSubresources()
	r.checkColumns()
	r.checkSelectableFields()
	r.checkConversion()
	r.checkStoredVersions()
	if !r.beta {
		r.add(validateApproval(r.definition, r.old)...)
	}
	if len(r.errs) == 0 {
		request.Warnings = append(request.Warnings, r.warnings...)
	}
	return r.errs
}

func (r *review) checkName() {
	want := jsonx.String(r.spec, "names", "plural") + "." + jsonx.String(r.spec, "group")
	for _, key := range [...]string{"generateName", "name"} {
		if name := jsonx.String(r.definition, "metadata", key); name != "" && name != want {
			r.add(field.Invalid(field.NewPath("metadata", key), name, `must be spec.names.plural+"."+spec.group`))
		}
	}
}

func (r *review) wasEstablished() bool {
	old := statusOf(jsonx.Map(r.old, "status"))
	return old.is(established)
}

// checkImmutable lets the scope and the kind change only until objects can exist.
func (r *review) checkImmutable() {
	fixed := [][]string{{"group"}, {"names", "plural"}}
	if r.wasEstablished() {
		fixed = append(fixed, []string{"scope"}, []string{"names", "kind"})
	}
	for _, keys := range fixed {
		if value := jsonx.String(r.spec, keys...); value != jsonx.String(jsonx.Map(r.old, "spec"), keys...) {
			r.add(field.Invalid(specPath(keys...), value, "field is immutable"))
		}
	}
}

func (r *review) checkGroupAndScope() {
	group := jsonx.String(r.spec, "group")
	switch problems := objectmeta.Subdomain(group, false); {
	case group == "":
		r.add(field.Required(specPath("group"), ""))
	case len(problems) > 0:
		r.add(field.Invalid(specPath("group"), group, strings.Join(problems, ",")))
	case !strings.Contains(group, "."):
		r.add(field.Invalid(specPath("group"), group, "should be a domain with at least one dot"))
	}
	r.checkChoice(specPath("scope"), jsonx.String(r.spec, "scope"), scopeCluster, scopeNamespaced)
}

func (r *review) checkChoice(path *field.Path, value, one, other string) {
	if value == "" {
		r.add(field.Required(path, ""))
	} else if value != one && value != other {
		r.add(field.NotSupported(path, value, []string{one, other}))
	}
}

func (r *review) checkNames() {
	for _, key := range [...]string{"plural", "singular", "kind", "listKind"} {
		if jsonx.String(r.spec, "names", key) == "" {
			r.add(field.Required(specPath("names", key), ""))
		}
	}
	r.add(namesOf(jsonx.Map(r.spec, "names")).validate(specPath("names"))...)
}

// checkStoredVersions keeps every version at which an object may be stored.
func (r *review) checkStoredVersions() {
	path, stored := field.NewPath("status", "storedVersions"), jsonx.Strings(r.definition, "status", "storedVersions")
	if len(stored) == 0 {
		r.add(field.Invalid(path, stored, "must have at least one stored version"))
		return
	}
	recorded, defined := sets.New(stored...), sets.New[string]()
	for _, version := range r.versions {
		name := jsonx.String(version, "name")
		if defined.Insert(name); jsonx.Bool(version, "storage") && !recorded.Has(name) {
			r.add(field.Invalid(path, stored[:min(len(stored), maxListed)], "must have the storage version "+name))
		}
	}
	for i, name := range stored {
		if !defined.Has(name) {
			r.add(field.Invalid(path.Index(i), name, fmt.Sprintf("missing from spec.versions; %[1]s was previously a storage version, and must remain in "+
				"spec.versions until a storage migration ensures no data remains persisted in %[1]s and removes %[1]s from status.storedVersions", name)))
		}
	}
}
