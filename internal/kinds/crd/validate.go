package crd

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// The scopes.
const (
	scopeCluster    = "Cluster"
	scopeNamespaced = "Namespaced"
)

// A checker validates one write of a definition.
//
// The reference validates a form of its own, in which whatever all versions agree on stands once at the top
// of the spec, and some fields have other names. Errors have the paths of that form, as clients know them.
type checker struct {
	definition, old kind.Object // old is nil for a creation
	root, spec      rule.Value  // of the definition
	versions        []kind.Object
	beta            bool // the request was in v1beta1, although the fields above are not
	plain           func(schema map[string]any) (Validator, error)
	report          rule.Report
}

// maxErrors bounds a refusal, in which one error may repeat much of the definition.
const maxErrors = 200

func (d *definitions) validate(ctx context.Context, request *kind.Request) field.ErrorList {
	r := checker{definition: request.Object, old: request.OldObject, beta: request.Version == betaVersion, plain: d.options.Plain}
	r.report.Limit, r.report.Release = maxErrors, request.Release
	if r.beta {
		if !validateBeta(rule.Root(r.definition, &r.report).At("spec")) {
			return r.report.Errors
		}
		r.definition, r.old = asV1(r.definition), asV1(r.old)
	}
	r.root = rule.Root(r.definition, &r.report)
	r.spec, r.versions = r.root.At("spec"), jsonx.Maps(r.definition, "spec", "versions")
	validateNames(r.root.At("status", "acceptedNames"))
	if request.Subresource == "status" {
		return r.report.Errors
	}
	if r.old == nil {
		r.checkName()
	} else {
		r.checkImmutable()
	}
	if group := r.spec.At("group"); group.Must(rule.Joined(rule.Subdomain)) && !strings.Contains(group.Str(), ".") {
		group.Invalid("should be a domain with at least one dot")
	}
	r.spec.At("scope").NeedOneOf(scopeCluster, scopeNamespaced)
	r.checkVersions()
	r.spec.At("names").NeedAll("plural", "singular", "kind", "listKind")
	validateNames(r.spec.At("names"))
	r.checkSchemas(ctx)
	r.checkSubresources()
	r.checkColumns()
	r.checkSelectableFields()
	r.checkConversion()
	r.checkStoredVersions()
	if !r.beta {
		validateApproval(r.root, rule.Of(r.old))
	}
	if r.root.Clean() {
		request.Warnings = append(request.Warnings, r.report.Warnings...)
	}
	return r.report.Errors
}

func (r *checker) checkName() {
	want := r.spec.At("names", "plural").Str() + "." + r.spec.At("group").Str()
	for _, key := range [...]string{"generateName", "name"} {
		if name := r.root.At("metadata", key); !name.Is("", want) {
			name.Invalid(`must be spec.names.plural+"."+spec.group`)
		}
	}
}

func (r *checker) wasEstablished() bool {
	old := statusOf(jsonx.Map(r.old, "status"))
	return old.is(established)
}

// checkImmutable lets the scope and the kind change only until objects can exist.
func (r *checker) checkImmutable() {
	old := rule.Of(r.old).At("spec")
	r.spec.Immutable(old, "group")
	r.spec.At("names").Immutable(old.At("names"), "plural")
	if r.wasEstablished() {
		r.spec.Immutable(old, "scope")
		r.spec.At("names").Immutable(old.At("names"), "kind")
	}
}

// validateNames checks the names that are set.
func validateNames(names rule.Value) {
	label := rule.Joined(rule.LetterLabel)
	names.At("plural").NonEmpty(label)
	names.At("singular").NonEmpty(label)
	names.At("kind").NonEmpty(rule.KindName)
	names.At("listKind").NonEmpty(rule.KindName)
	names.At("shortNames").Each(label)
	if list := names.At("listKind"); list.Given() && list.Equal(names.At("kind")) {
		list.Invalid("kind and listKind may not be the same")
	}
	names.At("categories").Each(label)
}

// checkStoredVersions keeps every version at which an object may be stored.
func (r *checker) checkStoredVersions() {
	stored := r.root.At("status", "storedVersions")
	if !stored.Given() {
		stored.With(nil).Invalid("must have at least one stored version")
		return
	}
	recorded, defined := rule.SeenOf(stored.Strings()), rule.SeenOf(r.spec.At("versions").Strings("name"))
	for _, version := range r.versions {
		name := jsonx.String(version, "name")
		if jsonx.Bool(version, "storage") && !recorded[name] {
			stored.With(stored.List()[:min(stored.Len(), maxListed)]).Invalid("must have the storage version " + name)
		}
		delete(recorded, name) // it does not count for a second version of that name
	}
	for name := range stored.Items() {
		if !defined[name.Str()] {
			name.Invalidf("missing from spec.versions; %[1]s was previously a storage version, and must remain in "+
				"spec.versions until a storage migration ensures no data remains persisted in %[1]s and removes %[1]s from status.storedVersions", name)
		}
	}
}
