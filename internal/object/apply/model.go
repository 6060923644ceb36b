package apply

import (
	"sync"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/lru"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/schema"
)

// A model is what apply needs to know about one version of a kind.
type model struct {
	apiVersion, kindName string
	version              *kind.Version
	root                 shape
	// zero is the object that a creation is compared with. It must not be changed.
	zero     func() kind.Object
	library  func() libraryType
	topology func() *topology
}

func (t *Tracker) apiVersionOf(v *kind.Version) string {
	if t.kind.Group == "" {
		return v.Name
	}
	return t.kind.Group + "/" + v.Name
}

// versionAt returns the kind's version with an apiVersion, served or not, or nil.
func (t *Tracker) versionAt(apiVersion string) *kind.Version {
	for i := range t.kind.Versions {
		if v := &t.kind.Versions[i]; t.apiVersionOf(v) == apiVersion {
			return v
		}
	}
	return nil
}

func (t *Tracker) modelOf(v *kind.Version) *model {
	apiVersion := t.apiVersionOf(v)
	return t.remember(apiVersion, func() *model { return newModel(apiVersion, t.kind.Name, v) })
}

func (t *Tracker) scaleModel() *model {
	return t.remember("Scale", func() *model {
		return newModel(scaleVersion, "Scale", &kind.Version{Schema: codec.Schema(scaleVersion, "Scale"), Codec: codec.Of(scaleVersion, "Scale")})
	})
}

func (t *Tracker) remember(key string, build func() *model) *model {
	m, ok := t.models.Load(key)
	if !ok {
		m, _ = t.models.LoadOrStore(key, build())
	}
	return m.(*model)
}

// builtInTopologies are shared by the servers of a process, as their schemas are. Each takes longer to derive than several writes.
var builtInTopologies = lru.New[shape, *topology](256)

func newModel(apiVersion, name string, v *kind.Version) *model {
	m := &model{apiVersion: apiVersion, kindName: name, version: v}
	m.root = shape{s: load(v.Schema), role: root, meta: load(codec.Schema("meta.k8s.io/v1", "ObjectMeta"))}
	m.library = sync.OnceValue(func() libraryType { return newLibraryType(m.root) })
	m.topology = sync.OnceValue(func() *topology {
		if v.Codec == nil {
			return newTopology(m.root, map[shape]*topology{})
		}
		if t, ok := builtInTopologies.Get(m.root); ok {
			return t
		}
		return builtInTopologies.Add(m.root, newTopology(m.root, map[shape]*topology{}), 1)
	})
	m.zero = sync.OnceValue(func() kind.Object {
		zero := kind.Object{}
		if v.Codec != nil {
			// A Go type's zero value has its structs, so nobody comes to own them.
			_, _ = v.Codec.Normalize(zero) // an empty object has no value of a wrong type
			dropDefaults(zero, m.root.s)
		}
		zero["apiVersion"], zero["kind"] = apiVersion, name
		return zero
	})
	return m
}

func load(get func() *schema.Schema) *schema.Schema {
	if get == nil {
		return nil
	}
	return get()
}

// dropDefaults removes what a Codec filled in from default markers.
func dropDefaults(object map[string]any, s *schema.Schema) {
	if s == nil {
		return
	}
	for name, value := range object {
		property := s.Properties[name]
		if inner, ok := value.(map[string]any); ok {
			dropDefaults(inner, property)
		} else if property != nil && property.Default != nil && value != "" && value != int64(0) && value != false {
			delete(object, name)
		}
	}
}
