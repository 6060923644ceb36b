// Package controltest starts whole servers for the tests of controllers.
package controltest

import (
	"context"
	"slices"
	"testing"
	"testing/fstest"

	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A Server comes with the client that its plugins get. Its methods fail the test on any error.
type Server struct {
	*apiserver.Server
	Client admission.Client
	t      *testing.T
}

// Start returns a server that is closed when the test ends.
func Start(t *testing.T, config apiserver.Config) *Server {
	t.Helper()
	s := &Server{t: t}
	config.Admission = append(slices.Clip(config.Admission), admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
		if r.Name == "handshake" && s.Client == nil {
			s.Client = r.Client
		}
		return nil
	}))
	var err error
	s.Server, err = apiserver.New(config)
	s.must(err)
	t.Cleanup(func() { s.must(s.Close()) })
	s.must(s.Apply(t.Context(), fstest.MapFS{"lease.yaml": {
		Data: []byte(`{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: handshake, namespace: kube-system}}`),
	}}))
	return s
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// Create makes an object from YAML, with the Ref's name.
func (s *Server) Create(ref admission.Ref, text string) map[string]any {
	s.t.Helper()
	var object map[string]any
	s.must(yaml.Unmarshal([]byte(text), &object))
	jsonx.Set(object, ref.Name, "metadata", "name")
	object, err := s.Client.Create(s.t.Context(), ref, object)
	s.must(err)
	return object
}

// Edit changes an object.
func (s *Server) Edit(ref admission.Ref, change func(object map[string]any)) {
	s.t.Helper()
	_, err := s.Client.Update(s.t.Context(), ref, func(object map[string]any) error {
		change(object)
		return nil
	})
	s.must(err)
}

// List returns the collection that a Ref is in.
func (s *Server) List(ref admission.Ref) []map[string]any {
	s.t.Helper()
	objects, err := s.Client.List(s.t.Context(), ref)
	s.must(err)
	return objects
}
