// Package typed makes a kind of a Go struct, and reads, writes, watches and reconciles its objects in the server's process.
//
// The struct has a metav1.ObjectMeta with the tag json:"metadata", and each field has a name in its json tag. No code is generated.
// Wherever a function changes a struct, only that change is written, so the fields that the struct lacks are kept.
package typed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/kinds/crd"
	"github.com/coracle-k8s/coracle/internal/object/gotype"
	"github.com/coracle-k8s/coracle/schema"
)

// A Kind is one whose objects are values of the struct T.
//
// Without a CRD, the schema comes from T. A field is required unless it is a pointer, has omitempty or omitzero, or has a
// default. A top-level field named status is a subresource. These tags add to a field:
//
//	schema:"minimum: 1, default: 300"   keywords of OpenAPI, as a YAML mapping without its braces
//	doc:"Seconds in a cache."           the description
//	column:"TTL"                        a column in kubectl's table
type Kind[T any] struct {
	Group      string // such as "dns.example.com"
	Version    string // that of T, such as "v1"
	Name       string // such as "Record"
	Plural     string // such as "records"
	Namespaced bool
	// StorageVersion is the one that is stored. Empty means Version.
	StorageVersion string

	// CRD is the manifest of a CustomResourceDefinition, such as controller-gen writes. It gives the schemas, columns and
	// subresources, and all of the fields above, which stay empty. Only a CRD with several versions needs Version.
	CRD []byte

	// OtherVersions are served too. The functions below get a T, whichever version a client uses.
	OtherVersions []Version[T]

	// Default fills in absent fields, after the schema's defaults. It also runs when a
	// stored object is read, so it depends on nothing but the object.
	Default func(object *T)
	// Validate runs on an object that fits the schema and its rules. An update may leave a fault as
	// it is that the stored object has too, so a rule about who may write belongs in an admission plugin.
	Validate func(ctx context.Context, r *Request[T]) field.ErrorList
	// Subresources are those besides status and scale: see [Action] and [Stream].
	Subresources []Subresource[T]
}

// A Request is a [kind.Request] whose objects are structs. Changes to them are not stored.
type Request[T any] struct {
	*kind.Request
	// Object is the new state or, for a subresource, the object that it belongs to.
	Object *T
	// OldObject is the stored state in an update, and otherwise nil.
	OldObject *T
}

// Declare returns the kind for apiserver.Config.Kinds. Its other fields, such as ShortNames, may still be set.
// If a struct cannot be served, apiserver.New fails and names the field.
func (k Kind[T]) Declare() kind.Kind {
	d, err := k.define()
	if err != nil {
		return kind.Kind{Group: k.Group, Name: cmp.Or(k.Name, reflect.TypeFor[T]().Name()), Err: err}
	}
	declared := d.declared
	declared.Validate = d.validate
	if k.Default != nil {
		declared.Default = d.setDefaults
	}
	if len(d.versions) > 1 {
		declared.Convert = d.convert
	}
	for i := range declared.Versions {
		for _, sub := range k.Subresources {
			v := &declared.Versions[i]
			made, err := sub.declare(d, v.Name)
			declared.Err, v.Subresources = cmp.Or(declared.Err, err), append(v.Subresources, made)
		}
	}
	return declared
}

// A definition is a Kind that has been checked.
type definition[T any] struct {
	Kind[T]
	// declared has the names and the versions, and no functions.
	declared kind.Kind
	versions map[string]*version[T]
	// own is the version of T, and stored the one that is stored.
	own, stored *version[T]
}

func (k Kind[T]) define() (*definition[T], error) {
	d := &definition[T]{Kind: k, versions: map[string]*version[T]{}}
	if err := d.readNames(); err != nil {
		return nil, err
	}
	for _, v := range slices.Concat([]Version[T]{{name: d.Version, goType: reflect.TypeFor[T]()}}, k.OtherVersions) {
		if err := d.addVersion(v); err != nil {
			return nil, fmt.Errorf("its version %q: %w", v.name, err)
		}
	}
	for _, v := range d.declared.Versions {
		if d.versions[v.Name] == nil {
			return nil, fmt.Errorf("the CRD's version %s has no struct: add it to OtherVersions", v.Name)
		}
	}
	if d.own, d.stored = d.versions[d.Version], d.versions[d.declared.StorageVersion]; d.stored == nil {
		return nil, fmt.Errorf("its StorageVersion %s is neither its Version nor among its OtherVersions", k.StorageVersion)
	}
	if slices.ContainsFunc(k.Subresources, func(s Subresource[T]) bool { return s.declare == nil }) {
		return nil, errors.New("one of its Subresources comes from neither Action nor Stream")
	}
	return d, nil
}

func (d *definition[T]) readNames() (err error) {
	switch {
	case d.CRD == nil:
		d.declared = kind.Kind{Group: d.Group, Name: d.Name, Plural: d.Plural, Namespaced: d.Namespaced, StorageVersion: cmp.Or(d.StorageVersion, d.Version)}
	case d.Group+d.Name+d.Plural+d.StorageVersion != "" || d.Namespaced:
		return errors.New("it has a CRD, so Group, Name, Plural, Namespaced and StorageVersion must be empty")
	default:
		if d.declared, err = crd.Declared(d.CRD); err != nil {
			return err
		}
		if len(d.declared.Versions) == 1 {
			d.Version = cmp.Or(d.Version, d.declared.StorageVersion)
		}
	}
	if d.Version == "" {
		return errors.New("it has no Version")
	}
	return nil
}

func (d *definition[T]) addVersion(named Version[T]) (err error) {
	switch {
	case named.goType == nil:
		return errors.New("it does not come from OtherVersion")
	case d.versions[named.name] != nil:
		return errors.New("it is declared twice")
	}
	v := &version[T]{Version: named}
	if v.Type, err = describe(named.goType); err != nil {
		return err
	}
	d.versions[named.name] = v
	if d.CRD == nil {
		var columns []kind.Column
		if v.schema, columns, err = v.Schema(); columns != nil {
			columns = append(columns, kind.Column{Name: "Age", Type: "date", Path: ".metadata.creationTimestamp"})
		}
		d.declared.Versions = append(d.declared.Versions, kind.Version{
			Name: v.name, Schema: func() *schema.Schema { return v.schema }, Status: v.Has("status"), Columns: columns,
		})
		return err
	}
	i := slices.IndexFunc(d.declared.Versions, func(other kind.Version) bool { return other.Name == v.name })
	if i < 0 {
		return errors.New("the CRD lacks it")
	}
	v.schema = d.declared.Versions[i].Schema()
	if err := v.Check(v.schema, len(d.OtherVersions) > 0); err != nil {
		return fmt.Errorf("the struct and the CRD differ: %w", err)
	}
	return nil
}

// describe checks the struct of a stored object.
func describe(goType reflect.Type) (*gotype.Type, error) {
	t, err := gotype.Of(goType)
	if err != nil {
		return nil, err
	}
	return t, t.CheckMetadata()
}

// pointerTo returns the *T of a value that has been decoded.
func pointerTo[T any](v reflect.Value) *T { return v.Addr().Interface().(*T) }
