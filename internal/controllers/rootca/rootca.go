// Package rootca gives each active namespace the ConfigMap kube-root-ca.crt, by which pods verify the server.
package rootca

import (
	"context"
	"slices"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	namespaces = "namespaces"
	configMaps = "configmaps"
	name       = "kube-root-ca.crt"
	dataKey    = "ca.crt"

	descriptionKey = "kubernetes.io/description"
	// description is what kube-controller-manager writes.
	description = "Contains a CA bundle that can be used to verify the kube-apiserver when using internal endpoints such as " +
		"the internal service IP or kubernetes.default.svc. No other usage is guaranteed across distributions of Kubernetes clusters."
)

// Part brings the controller.
func Part(env *part.Env) part.Part {
	bundle := string(env.RootCA)
	return part.Part{Controllers: []part.Controller{{
		Name: "root-ca-cert-publisher", Resource: namespaces,
		New: func(env control.Env) control.Controller { return &publisher{Env: env, bundle: bundle} },
	}}}
}

type publisher struct {
	control.Env
	bundle string
	// started is the revision of the last Reset.
	started int64
}

func (c *publisher) Reset(s *store.Snapshot, q *control.Queue) {
	c.started = s.Revision()
	q.Follow(configMaps)
	q.AddAll(s, namespaces)
}

func (c *publisher) Observe(change store.Change, q *control.Queue) {
	if key := control.KeyOf(change); key.Resource == namespaces {
		q.Add(key)
	} else if key.Name == name {
		q.Add(storage.Key{Resource: namespaces, Name: key.Namespace})
	}
}

func (c *publisher) Plan(s *store.Snapshot, namespaceKey storage.Key, _ *control.Queue) control.Action {
	if namespace := s.Get(namespaceKey); namespace == nil || namespace.Terminating() {
		return nil
	}
	key := storage.Key{Resource: configMaps, Namespace: namespaceKey.Name, Name: name}
	stored := s.Get(key)
	if stored == nil {
		return func(ctx context.Context) error { return c.create(ctx, key) }
	}
	if c.intact(stored) {
		return nil
	}
	return c.Edit(stored, c.fill)
}

func (c *publisher) create(ctx context.Context, key storage.Key) error {
	object := kind.Object{"metadata": kind.Object{"name": name}}
	c.fill(object)
	key.Name = ""
	_, err := c.Client.Post(ctx, control.RefTo(key), object)
	return err
}

func (c *publisher) fill(object kind.Object) {
	object["data"] = kind.Object{dataKey: c.bundle}
	jsonx.Set(object, description, "metadata", "annotations", descriptionKey)
}

// intact reports whether a ConfigMap is to be left alone. A bundle that another publisher has written
// since this one started stays, or two replicas with different CAs would overwrite each other for ever.
func (c *publisher) intact(stored *store.Entry) bool {
	object, _ := jsonx.DecodeObject(stored.Data) // what cannot be read is not intact
	data := jsonx.Map(object, "data")
	if len(data) != 1 || jsonx.String(object, "metadata", "annotations", descriptionKey) == "" {
		return false
	}
	return data[dataKey] == c.bundle || stored.Revision > c.started && slices.ContainsFunc(jsonx.Maps(object, "metadata", "managedFields"), publishes)
}

// publishes reports whether an entry of managedFields says that a publisher wrote the bundle.
func publishes(entry kind.Object) bool {
	manager := jsonx.String(entry, "manager")
	return (manager == "kube-apiserver" || manager == "kube-controller-manager") && jsonx.Map(entry, "fieldsV1", "f:data")["f:"+dataKey] != nil
}
