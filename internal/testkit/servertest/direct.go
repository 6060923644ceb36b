package servertest

import (
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/part"
)

// A Direct is a server with the client that its plugins get, which suits the tests
// of controllers. Its methods fail the test on any error.
type Direct struct {
	*Server
	Client admission.Client
}

// StartDirect is Start with one more part, which hands over its client.
func StartDirect(t testing.TB, config apiserver.Config) *Direct {
	t.Helper()
	d := &Direct{}
	config.Parts = append(slices.Clip(config.Parts), &part.Builder{Build: func(env *part.Env) part.Part {
		if d.Client == nil { // the copy on which manifests are tried is built later
			d.Client = env.As("test", engine.Admitted)
		}
		return part.Part{}
	}})
	d.Server = Start(t, config)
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
