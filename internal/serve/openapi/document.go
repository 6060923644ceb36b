package openapi

import (
	"cmp"
	"slices"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/internal/serve/discovery"
)

type object = map[string]any

const xKind = "x-kubernetes-group-version-kind"

// A builder gathers one document.
type builder struct {
	release    release.Release
	types      *codec.Table
	v2         bool
	paths      object
	models     object
	parameters object // those that v2's operations share
}

// A product is what a document says that it describes. An empty title and version mean those of the release.
type product struct {
	release        release.Release
	title, version string
}

// build returns the document that describes some versions.
func build(p product, v2 bool, versions ...*discovery.Version) object {
	b := &builder{release: p.release, types: codec.For(p.release), v2: v2, paths: object{}, models: object{}, parameters: object{}}
	for _, v := range versions {
		for _, r := range v.Resources {
			b.addPaths(v, r)
		}
		if slices.ContainsFunc(v.Resources, func(r discovery.Resource) bool { return codec.TypeOf(r.Version.Codec) != nil }) {
			b.addDiscovery(v)
		}
	}
	info := object{"title": cmp.Or(p.title, "Kubernetes"), "version": cmp.Or(p.version, p.release.String())}
	bearer := object{"BearerToken": object{"type": "apiKey", "name": "authorization", "in": "header", "description": "Bearer Token authentication"}}
	if v2 {
		return object{
			"swagger": "2.0", "info": info, "paths": b.paths, "definitions": b.models, "parameters": b.parameters,
			"securityDefinitions": bearer, "security": []any{object{"BearerToken": []any{}}},
		}
	}
	return object{"openapi": "3.0.0", "info": info, "paths": b.paths, "components": object{"schemas": b.models, "securitySchemes": bearer}}
}

// refer makes place, which may be nil, a reference to a model. In v3 a reference can have no siblings.
func (b *builder) refer(model string, place object) object {
	switch {
	case b.v2 && place != nil:
		place["$ref"] = "#/definitions/" + model
	case b.v2:
		place = object{"$ref": "#/definitions/" + model}
	case len(place) == 0:
		place = object{"$ref": "#/components/schemas/" + model}
	default:
		place["allOf"] = []any{b.refer(model, nil)}
	}
	return place
}

// A subject is the kind that an operation is about.
type subject struct {
	group, version, kind string
	model                string
}

func (s subject) identity() object {
	return object{"group": s.group, "version": s.version, "kind": s.kind}
}

// mark records in a model that it is the subject's.
func (b *builder) mark(s subject) subject {
	model := jsonx.Map(b.models, s.model)
	kinds := jsonx.List(model, xKind)
	if !slices.ContainsFunc(kinds, func(other any) bool { return jsonx.Equal(other, s.identity()) }) {
		model[xKind] = append(kinds, s.identity())
	}
	return s
}

// kindSubject defines the model of a kind at a version.
func (b *builder) kindSubject(k *kind.Kind, v *kind.Version) subject {
	s := subject{group: k.Group, version: v.Name, kind: k.Name}
	if t := codec.TypeOf(v.Codec); t != nil {
		s.model = b.define(t)
	} else {
		s.model = b.addCustom(s, b.customModel(v), v)
	}
	return b.mark(s)
}

func (b *builder) listSubject(r discovery.Resource, item subject) subject {
	s := item
	s.kind = cmp.Or(r.Kind.ListName, item.kind+"List")
	if t := codec.TypeOf(r.Version.Codec); t != nil && b.types.Named(t.Name+"List") != nil {
		s.model = b.define(b.types.Named(t.Name + "List"))
	} else {
		s.model = b.addCustom(s, b.customList(item.model, r.Kind.Plural, s.kind), r.Version)
	}
	return b.mark(s)
}

func (b *builder) addCustom(s subject, model object, v *kind.Version) string {
	var fields []any
	for _, f := range v.Fields {
		fields = append(fields, object{"fieldPath": f.Name})
	}
	if fields != nil {
		model["x-kubernetes-selectable-fields"] = fields
	}
	name := customName(s.group, s.version, s.kind)
	for b.models[name] != nil || isBuiltinName(name) { // a CRD must not redefine another kind's model
		name += "_v2"
	}
	b.models[name] = model
	return name
}

func isBuiltinName(name string) bool {
	for i := range len(name) {
		if name[i] == '.' {
			if t := codec.Named(name[i+1:]); t != nil && modelName(t) == name {
				return true
			}
		}
	}
	return false
}
