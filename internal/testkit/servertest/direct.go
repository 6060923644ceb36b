package servertest

import (
	"context"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A Direct is a server with the client that its plugins get, which suits the tests
// of controllers. Its methods fail the test on any error.
type Direct struct {
	*Server
	Client admission.Client
}

// StartDirect is Start with one more plugin, which hands over its client when a Lease is written.
func StartDirect(t testing.TB, config apiserver.Config) *Direct {
	t.Helper()
	d := &Direct{}
	config.Admission = append(slices.Clip(config.Admission), admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
		if r.Name == "handshake" && d.Client == nil {
			d.Client = r.Client
		}
		return nil
	}))
	d.Server = Start(t, config, `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: handshake, namespace: kube-system}}`)
	return d
}

// Create makes an object from YAML, with the Ref's name.
func (d *Direct) Create(ref admission.Ref, text string) map[string]any {
	d.t.Helper()
	var object map[string]any
	must(d.t, yaml.Unmarshal([]byte(text), &object))
	jsonx.Set(object, ref.Name, "metadata", "name")
	object, err := d.Client.Create(d.t.Context(), ref, object)
	must(d.t, err)
	return object
}

// Edit changes an object.
func (d *Direct) Edit(ref admission.Ref, change func(object map[string]any)) {
	d.t.Helper()
	_, err := d.Client.Update(d.t.Context(), ref, func(object map[string]any) error {
		change(object)
		return nil
	})
	must(d.t, err)
}

// List returns the collection that a Ref is in.
func (d *Direct) List(ref admission.Ref) []map[string]any {
	d.t.Helper()
	objects, err := d.Client.List(d.t.Context(), ref)
	must(d.t, err)
	return objects
}
