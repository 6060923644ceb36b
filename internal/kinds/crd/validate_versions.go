package crd

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

const maxDeprecationWarning = 256

// common reports whether all versions agree on a field.
func common(versions []kind.Object, key string) bool {
	return len(versions) > 0 && !slices.ContainsFunc(versions[1:], func(v kind.Object) bool { return !jsonx.Equal(v[key], versions[0][key]) })
}

// each yields the versions that have a field, with its path. If all agree on it, that is the first alone, at the top of the spec.
func (r *review) each(key, topKey string) iter.Seq2[*field.Path, kind.Object] {
	return func(yield func(*field.Path, kind.Object) bool) {
		if common(r.versions, key) {
			if r.versions[0][key] != nil {
				yield(specPath(topKey), r.versions[0])
			}
			return
		}
		for i, version := range r.versions {
			if version[key] != nil && !yield(specPath("versions").Index(i).Child(key), version) {
				return
			}
		}
	}
}

func (r *review) checkVersions() {
	path, seen, storing := specPath("versions"), sets.New[string](), 0
	for i, version := range r.versions {
		name := jsonx.String(version, "name")
		seen.Insert(name)
		r.add(validateLabel(path.Index(i).Child("name"), name)...)
		if i == 0 && name != "" {
			r.add(validateLabel(specPath("version"), name)...)
		}
		if jsonx.Bool(version, "storage") {
			storing++
		}
		r.checkDeprecation(path.Index(i).Child("deprecationWarning"), version)
	}
	if len(seen) != len(r.versions) {
		r.add(field.Invalid(path, r.shownVersions(), "must contain unique version names"))
	}
	if storing != 1 {
		r.add(field.Invalid(path, r.shownVersions(), "must have exactly one version marked as storage version"))
	}
}

// A shownVersion is a version in an error. The last four fields stay null, as they do on the reference if the versions agree on them.
type shownVersion struct {
	Name                                                             string
	Served, Storage, Deprecated                                      bool
	DeprecationWarning                                               any
	Schema, Subresources, AdditionalPrinterColumns, SelectableFields *struct{}
}

func (r *review) shownVersions() []shownVersion {
	shown := make([]shownVersion, 0, len(r.versions))
	for _, v := range r.versions {
		shown = append(shown, shownVersion{
			Name: jsonx.String(v, "name"), Served: jsonx.Bool(v, "served"), Storage: jsonx.Bool(v, "storage"),
			Deprecated: jsonx.Bool(v, "deprecated"), DeprecationWarning: v["deprecationWarning"],
		})
	}
	return shown
}

func (r *review) checkDeprecation(path *field.Path, version kind.Object) {
	warning, ok := version["deprecationWarning"].(string)
	switch {
	case !ok:
		return
	case !jsonx.Bool(version, "deprecated"):
		r.add(field.Invalid(path, warning, "can only be set for deprecated versions"))
		return
	case warning == "":
		r.add(field.Invalid(path, warning, "must not be an empty string"))
	case len(warning) > maxDeprecationWarning:
		r.add(field.Invalid(path, warning, fmt.Sprintf("must be <= %d characters long", maxDeprecationWarning)))
	}
	if i := strings.IndexFunc(warning, func(c rune) bool { return !unicode.IsPrint(c) }); i >= 0 {
		r.add(field.Invalid(path, warning, fmt.Sprintf("must only contain printable UTF-8 characters; non-printable character found at index %d", i)))
	}
}

func (r *review) checkSubresources() {
	for path, version := range r.each("subresources", "subresources") {
		scale := jsonx.Map(version, "subresources", "scale")
		if scale == nil {
			continue
		}
		check := func(key, wanted string, roots ...string) {
			at, value := path.Child("scale."+key), jsonx.String(scale, key)
			if r.checkJSONPath(at, value) && !slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(value, root) }) {
				r.add(field.Invalid(at, value, "should be a json path under "+wanted))
			}
		}
		check("specReplicasPath", ".spec", ".spec.")
		check("statusReplicasPath", ".status", ".status.")
		if jsonx.String(scale, "labelSelectorPath") != "" {
			check("labelSelectorPath", "either .spec or .status", ".spec.", ".status.")
		}
	}
}

// checkJSONPath looks no further than the first dot, and neither does the reference.
func (r *review) checkJSONPath(path *field.Path, value string) (ok bool) {
	switch {
	case value == "":
		r.add(field.Required(path, ""))
	case value[0] != '.':
		r.add(field.Invalid(path, value, "must be a simple json path starting with ."))
	default:
		return true
	}
	return false
}

func (r *review) checkColumns() {
	for path, version := range r.each("additionalPrinterColumns", "additionalPrinterColumns") {
		for i, column := range jsonx.Maps(version, "additionalPrinterColumns") {
			r.checkColumn(path.Index(i), column)
		}
	}
}

func (r *review) checkColumn(path *field.Path, column kind.Object) {
	const types, formats = "boolean,date,integer,number,string", "byte,date,date-time,double,float,int32,int64,password"
	listed := func(list, value string) bool { return slices.Contains(strings.Split(list, ","), value) }
	if jsonx.String(column, "name") == "" {
		r.add(field.Required(path.Child("name"), ""))
	}
	if t := jsonx.String(column, "type"); t == "" {
		r.add(field.Required(path.Child("type"), "must be one of "+types))
	} else if !listed(types, t) {
		r.add(field.Invalid(path.Child("type"), t, "must be one of "+types))
	}
	if format := jsonx.String(column, "format"); format != "" && !listed(formats, format) {
		r.add(field.Invalid(path.Child("format"), format, "must be one of "+formats))
	}
	r.checkJSONPath(path.Child("JSONPath"), jsonx.String(column, "jsonPath"))
}
