package crd

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

const maxDeprecationWarning = 256

// common reports whether all versions agree on a field.
func common(versions []kind.Object, key string) bool {
	return len(versions) > 0 && !slices.ContainsFunc(versions[1:], func(v kind.Object) bool { return !jsonx.Equal(v[key], versions[0][key]) })
}

// each yields a field of the versions that have it, with the version. If all agree on it, that is the first alone, at the top of the spec.
func (r *checker) each(key, topKey string) iter.Seq2[rule.Value, kind.Object] {
	return func(yield func(rule.Value, kind.Object) bool) {
		if common(r.versions, key) {
			if value := r.versions[0][key]; value != nil {
				yield(r.spec.At(topKey).With(value), r.versions[0])
			}
			return
		}
		for version := range r.spec.At("versions").Items() {
			if version.Has(key) && !yield(version.At(key), version.Map()) {
				return
			}
		}
	}
}

func (r *checker) checkVersions() {
	versions, label := r.spec.At("versions"), rule.Joined(rule.LetterLabel)
	seen, storing := rule.Seen{}, 0
	for version := range versions.Items() {
		name := version.At("name")
		name.Match(label)
		if len(seen) == 0 { // the reference keeps the first name at the top as well
			r.spec.At("version").With(name.V).NonEmpty(label)
		}
		seen[name.Str()] = true
		if version.At("storage").True() {
			storing++
		}
		checkDeprecation(version)
	}
	if len(seen) != versions.Len() {
		shownVersions(versions).Invalid("must contain unique version names")
	}
	if storing != 1 {
		shownVersions(versions).Invalid("must have exactly one version marked as storage version")
	}
}

// shownVersions returns the versions as errors show them. The last four
// fields stay null, as they do on the reference if the versions agree on them.
func shownVersions(versions rule.Value) rule.Value {
	shown := []any{}
	for v := range versions.Items() {
		shown = append(shown, v.Without("schema", "subresources", "additionalPrinterColumns", "selectableFields"))
	}
	return versions.With(shown).As(`Name="" Served=false Storage=false Deprecated=false DeprecationWarning ` +
		`Schema Subresources AdditionalPrinterColumns SelectableFields`)
}

func checkDeprecation(version rule.Value) {
	warning := version.At("deprecationWarning")
	switch {
	case !warning.Set():
	case !version.At("deprecated").True():
		warning.Invalid("can only be set for deprecated versions")
		return
	case !warning.Given():
		warning.Invalid("must not be an empty string")
	case len(warning.Str()) > maxDeprecationWarning:
		warning.Invalidf("must be <= %d characters long", maxDeprecationWarning)
	}
	if i := strings.IndexFunc(warning.Str(), func(c rune) bool { return !unicode.IsPrint(c) }); i >= 0 {
		warning.Invalidf("must only contain printable UTF-8 characters; non-printable character found at index %d", i)
	}
}

func (r *checker) checkSubresources() {
	for subresources := range r.each("subresources", "subresources") {
		scale := subresources.At("scale")
		if !scale.Set() {
			continue
		}
		check := func(path rule.Value, wanted string, roots ...string) {
			if path.Must(jsonPath) && !slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(path.Str(), root) }) {
				path.Invalid("should be a json path under " + wanted)
			}
		}
		check(scale.At("specReplicasPath"), ".spec", ".spec.")
		check(scale.At("statusReplicasPath"), ".status", ".status.")
		if path := scale.At("labelSelectorPath"); path.Given() {
			check(path, "either .spec or .status", ".spec.", ".status.")
		}
	}
}

// jsonPath is the format of a path. It looks no further than the first dot, and neither does the reference.
func jsonPath(s string) []string {
	if !strings.HasPrefix(s, ".") {
		return []string{"must be a simple json path starting with ."}
	}
	return nil
}

func (r *checker) checkColumns() {
	const types, formats = "boolean,date,integer,number,string", "byte,date,date-time,double,float,int32,int64,password"
	for columns := range r.each("additionalPrinterColumns", "additionalPrinterColumns") {
		for column := range columns.Items() {
			column.At("name").Need()
			if t := column.At("type"); t.NeedFor("must be one of "+types) && !t.Is(strings.Split(types, ",")...) {
				t.Invalid("must be one of " + types)
			}
			if format := column.At("format"); format.Given() && !format.Is(strings.Split(formats, ",")...) {
				format.Invalid("must be one of " + formats)
			}
			column.At("JSONPath").With(column.At("jsonPath").V).Must(jsonPath)
		}
	}
}
