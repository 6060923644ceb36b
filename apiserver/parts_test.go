package apiserver_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
	"github.com/coracle-k8s/coracle/storage"
)

const lamps = "lamps.example.com"

// lampPart is all that a package needs to add a kind with a plugin, a controller and a route.
func lampPart(*part.Env) part.Part {
	return part.Part{
		Kinds: []kind.Kind{{Group: "example.com", Name: "Lamp", Plural: "lamps", Versions: []kind.Version{{Name: "v1"}}}},
		Plugins: []admit.Plugin{{Name: "NoRedLamps", Resources: []string{lamps}, Validate: func(_ context.Context, r *admit.Request) error {
			if r.Name == "red" {
				return errors.New("no lamp is red")
			}
			return nil
		}}},
		Controllers: []part.Controller{{Name: "lamplighter", Resource: lamps, New: func(env control.Env) control.Controller { return lamplighter{env} }}},
		Routes:      map[string]http.Handler{"/lamps": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) })},
	}
}

type lamplighter struct{ control.Env }

func (lamplighter) Reset(s *store.Snapshot, q *control.Queue) { q.AddAll(s, lamps) }
func (lamplighter) Observe(c store.Change, q *control.Queue)  { q.Add(control.KeyOf(c)) }

func (l lamplighter) Plan(s *store.Snapshot, key storage.Key, _ *control.Queue) control.Action {
	if e := s.Get(key); e != nil && !e.Labels().Has("lit") {
		return l.Edit(e, func(lamp kind.Object) { jsonx.Set(lamp, "yes", "metadata", "labels", "lit") })
	}
	return nil
}

func TestOneLineAddsAPart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.Start(t, apiserver.Config{Parts: []kind.Part{&part.Builder{Build: lampPart}}})
		const path = "/apis/example.com/v1/lamps"
		s.Want(403, "POST", path, `{apiVersion: example.com/v1, kind: Lamp, metadata: {name: red}}`)
		s.Want(201, "POST", path, `{apiVersion: example.com/v1, kind: Lamp, metadata: {name: green}}`)
		synctest.Wait()
		if lamp := s.Want(200, "GET", path+"/green", "").Text; !strings.Contains(lamp, `"lit":"yes"`) {
			t.Errorf("the controller has left %s", lamp)
		}
		s.Want(http.StatusTeapot, "GET", "/lamps", "")
	})
}
