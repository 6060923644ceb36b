// Package codec holds the shapes of the reference's own types, and reads and
// writes JSON values by them. The shapes come from a generated table and not from
// the linked Go types, so answers do not move with the version of k8s.io/api, and
// a type costs nothing before its first use.
package codec

//go:generate go run ./gen

import (
	"cmp"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/schema"
)

// Of returns the codec of a built-in type, such as ("apps/v1", "Deployment") or ("meta.k8s.io/v1", "DeleteOptions"),
// in the newest release. It covers the GA groups, apiextensions.k8s.io and apiregistration.k8s.io. Normalize also
// applies the type's +default markers.
func Of(apiVersion, name string) kind.Codec { return newest().Of(apiVersion, name) }

// Schema returns the function for a kind.Version's Schema, in the newest release. Nodes are shared, and those of a CRD form a cycle.
func Schema(apiVersion, name string) func() *schema.Schema {
	return (&codec{table: newest(), apiVersion: apiVersion, name: name}).schema
}

// Lookup returns a built-in type of the newest release, or nil.
func Lookup(apiVersion, name string) *Type { return newest().Lookup(apiVersion, name) }

// Named returns the newest release's type with a name such as core.v1.Pod, or nil.
func Named(name string) *Type { return newest().Named(name) }

// Of is the function [Of] for this table.
func (table *Table) Of(apiVersion, name string) kind.Codec {
	return &codec{table: table, apiVersion: apiVersion, name: name}
}

// Adopt gives a built-in kind's version the codec and the schema of this table. It leaves any other version as it is.
func (table *Table) Adopt(v *kind.Version) {
	if c, ok := v.Codec.(*codec); ok && c.table != table {
		c = &codec{table: table, apiVersion: c.apiVersion, name: c.name}
		v.Codec, v.Schema = c, c.schema
	}
}

// Lookup returns a built-in type, or nil.
func (table *Table) Lookup(apiVersion, name string) *Type {
	group, version, ok := strings.Cut(apiVersion, "/")
	if !ok {
		group, version = "", apiVersion
	}
	pkg, rest, _ := strings.Cut(group, ".")
	if rest != "" && !strings.HasSuffix(group, ".k8s.io") {
		return nil
	}
	return table.Named(cmp.Or(pkg, "core") + "." + version + "." + name)
}

// Outdated reports whether c is one of this package's codecs, and a later release has another table than its own.
func Outdated(c kind.Codec) bool {
	own, ok := c.(*codec)
	return ok && own.table != newest()
}

// TypeOf returns the type behind one of this package's codecs, or else nil.
func TypeOf(c kind.Codec) *Type {
	if c, ok := c.(*codec); ok {
		t, _ := c.resolve()
		return t
	}
	return nil
}

type codec struct {
	kind.Codec // always nil; embedded to get the unexported method that the interface requires

	table            *Table
	apiVersion, name string
	resolved         atomic.Pointer[Type]
}

func (c *codec) resolve() (*Type, error) {
	t := c.resolved.Load()
	if t == nil {
		if t = c.table.Lookup(c.apiVersion, c.name); t == nil {
			return nil, fmt.Errorf("codec: %s has no type %s", c.apiVersion, c.name)
		}
		c.resolved.Store(t)
	}
	return t, nil
}

func (c *codec) schema() *schema.Schema {
	if t, err := c.resolve(); err == nil {
		return t.schema()
	}
	return nil
}

// Normalize implements [kind.Codec].
func (c *codec) Normalize(object kind.Object) ([]string, error) {
	t, err := c.resolve()
	if err != nil {
		return nil, err
	}
	return normalize(t, object)
}

// DecodeProto implements [kind.Codec]. Normalize fills in the zero values that it leaves out.
func (c *codec) DecodeProto(message []byte) (kind.Object, error) {
	t, err := c.resolve()
	if err != nil {
		return nil, err
	}
	object := kind.Object{}
	if err := decodeStruct(t, message, object, 0); err != nil {
		return nil, err
	}
	return object, nil
}

// AppendProto implements [kind.Codec].
func (c *codec) AppendProto(dst []byte, object kind.Object) ([]byte, error) {
	t, err := c.resolve()
	if err != nil {
		return dst, err
	}
	return t.AppendProto(dst, jsonx.Append(nil, object))
}
