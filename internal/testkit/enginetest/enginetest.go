// Package enginetest builds an engine with some parts, for tests that need no whole server.
package enginetest

import (
	"log/slog"
	"testing"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// New returns an engine on a Backend, with the kinds that build brings and no admission. Nothing runs.
func New(t testing.TB, backend storage.Backend, build func(env *part.Env) part.Part) (*engine.Engine, part.Part) {
	t.Helper()
	s, err := store.Open(t.Context(), backend, store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	e := engine.New(s, release.Default(), source.System(), slog.New(slog.DiscardHandler))
	p := build(&part.Env{Engine: e})
	if err := e.Registry.Declare(p.Kinds, 0); err != nil {
		t.Fatal(err)
	}
	return e, p
}
