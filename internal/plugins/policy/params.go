package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/plugins/match"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// paramView returns the view through which a policy's parameters are read, or nil if it has none.
func paramView(m *match.Matcher, p *policy) (*registry.View, error) {
	if p.paramKind == nil {
		return nil, nil
	}
	if resource := m.Registry.FindKind(m.Snapshot, p.paramKind.Group, p.paramKind.Kind); resource != nil && resource.Version(p.paramKind.Version) != nil {
		return resource.View(p.paramKind.Version), nil
	}
	return nil, fmt.Errorf("failed to find resource referenced by paramKind: '%v'", p.paramKind)
}

type paramKey struct{ view *registry.View }

// collect returns the objects with each of which a policy is evaluated. They are shared, and must not be changed.
func (ref *paramRef) collect(ctx context.Context, m *match.Matcher, view *registry.View) ([]map[string]any, error) {
	if ref == nil || view == nil {
		return []map[string]any{nil}, nil
	}
	entries, err := ref.find(m, view.Resource)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 && ref.required {
		return nil, errors.New("no params found for policy binding with `Deny` parameterNotFoundAction")
	}
	params := make([]map[string]any, len(entries))
	for i, e := range entries {
		if params[i], err = store.Memo(e, paramKey{view}, func() (map[string]any, error) { return view.Read(ctx, e) }); err != nil {
			return nil, err
		}
	}
	return params, nil
}

func (ref *paramRef) find(m *match.Matcher, resource *registry.Resource) (entries []*store.Entry, err error) {
	namespace := ref.namespace
	if resource.Namespaced {
		if namespace = cmp.Or(namespace, match.NamespaceOf(m.Request)); namespace == "" {
			return nil, errors.New("cannot use namespaced paramRef in policy binding that matches cluster-scoped resources")
		}
	} else if namespace != "" {
		return nil, errors.New("paramRef.namespace must not be provided for a cluster-scoped `paramKind`")
	}
	if ref.name != "" {
		if e := m.Snapshot.Get(storage.Key{Resource: resource.Stored, Namespace: namespace, Name: ref.name}); e != nil {
			entries = append(entries, e)
		}
		return entries, nil
	}
	for e := range m.Snapshot.Range(resource.Stored, namespace, storage.Key{}) {
		if ref.selector == nil || ref.selector.Matches(e.Labels()) {
			entries = append(entries, e)
		}
	}
	return entries, nil
}

type namespaceKey struct{}

// namespaceObject returns the request's namespace as policies see it, or nil if it has none.
func namespaceObject(m *match.Matcher) (map[string]any, error) {
	e := m.Snapshot.Get(storage.Key{Resource: "namespaces", Name: m.Request.Namespace})
	if e == nil {
		return nil, nil
	}
	return store.Memo(e, namespaceKey{}, func() (map[string]any, error) {
		object, err := jsonx.DecodeObject(e.AppendJSON(nil, e.Revision))
		delete(object, "apiVersion")
		delete(object, "kind")
		jsonx.Delete(object, "metadata", "managedFields")
		jsonx.Delete(object, "metadata", "ownerReferences")
		return object, err
	})
}
