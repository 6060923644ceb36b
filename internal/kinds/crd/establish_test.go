package crd

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/internal/testkit/enginetest"
	"github.com/coracle-k8s/coracle/storage"
)

// withoutStatus holds definitions of the kind Widget as a server leaves them that dies before their status is written.
func withoutStatus(t *testing.T, plurals ...string) (*part.Env, *store.Store) {
	e, _ := enginetest.New(t, storage.NewMemory(), func(env *part.Env) part.Part { return Part(env, Options{}) })
	s := e.Store
	for _, plural := range plurals {
		key := keyOf(plural + ".example.com")
		data := jsonx.AppendObject(nil, kind.Object{
			"apiVersion": apiVersion, "kind": kindName, "metadata": kind.Object{"name": key.Name, "uid": plural, "generation": int64(1)},
			"spec": kind.Object{
				"names":    names{plural: plural, singular: "one-of-" + plural, kind: "Widget", listKind: "WidgetList"}.object(),
				"versions": []any{kind.Object{"name": "v1", "storage": true}},
			},
			"status": new(status).object(),
		})
		if _, err := s.Commit(t.Context(), storage.Write{Key: key, Value: data}); err != nil {
			t.Fatal(err)
		}
	}
	return &part.Env{Engine: e}, s
}

func TestTheControllerEstablishesWhatWasLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env, s := withoutStatus(t, "older", "newer")
		d := newDefinitions(env, Options{})
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go control.Run(ctx, d.Env, registry.DefinitionResource, &controller{definitions: d})
		synctest.Wait()

		older := s.Snapshot().Get(keyOf("older.example.com"))
		k, err := d.Compile(older)
		if k == nil || err != nil {
			t.Fatalf("the older definition compiles to %v, %v", k, err)
		}
		if again, _ := d.Compile(older.With(older.Data)); again != k {
			t.Error("the same definition compiles to another pointer")
		}
		if k, _ := d.Compile(s.Snapshot().Get(keyOf("newer.example.com"))); k != nil {
			t.Error("the newer definition is served under the same kind")
		}
	})
}

func TestTwoReplicasCannotGiveOneNameTwice(t *testing.T) {
	env, s := withoutStatus(t, "first", "second")
	snapshot := s.Snapshot()
	claim := func(i int) error {
		replica := newDefinitions(env, Options{})
		group := replica.definitionsOf(snapshot, "example.com")
		return replica.storeStatus(t.Context(), snapshot, group[i], replica.dueStatus(group[i], func() claims { return claimsOf(group) }))
	}
	if err := claim(0); err != nil {
		t.Fatal(err)
	}
	if err := claim(1); !errors.Is(err, storage.ErrConflict) {
		t.Errorf("the second claim from the same snapshot = %v, want a conflict", err)
	}
}
