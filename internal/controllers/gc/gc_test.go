package gc_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
	"github.com/coracle-k8s/coracle/storage/bolt"
)

// A world is a graph of ConfigMaps, which are known by number.
type world struct {
	*servertest.Direct
	t    *testing.T
	uids map[int]string
}

func newWorld(t *testing.T, config apiserver.Config) world {
	return world{servertest.StartDirect(t, config), t, map[int]string{}}
}

func at(i int) admission.Ref {
	return admission.Ref{Resource: "configmaps", Namespace: "default", Name: fmt.Sprint(i)}
}

func (w world) create(i int) {
	w.uids[i] = jsonx.String(w.Create(at(i), `{}`), "metadata", "uid")
}

func (w world) own(dependent, owner int, blocks bool) {
	w.Edit(at(dependent), func(object map[string]any) {
		jsonx.Set(object, append(jsonx.List(object, "metadata", "ownerReferences"), map[string]any{
			"apiVersion": "v1", "kind": "ConfigMap", "name": at(owner).Name, "uid": w.uids[owner], "blockOwnerDeletion": blocks,
		}), "metadata", "ownerReferences")
	})
}

func (w world) delete(i int, policy metav1.DeletionPropagation) {
	err := w.Client.Delete(w.t.Context(), at(i), metav1.DeleteOptions{PropagationPolicy: &policy})
	if err != nil && !apierrors.IsNotFound(err) {
		w.t.Error(err)
	}
}

// left waits for the collector, and returns each object that is left with its owners.
func (w world) left() string {
	time.Sleep(time.Minute)
	objects := map[string][]string{}
	for _, object := range w.List(at(0)) {
		var owners []string
		for _, owner := range jsonx.Maps(object, "metadata", "ownerReferences") {
			owners = append(owners, jsonx.String(owner, "name"))
		}
		objects[jsonx.String(object, "metadata", "name")] = owners
	}
	return fmt.Sprint(objects)
}

// A model is who owns whom, and who is deleted how.
type model struct {
	owners  [][]int
	deleted map[int]metav1.DeletionPropagation
}

// doomed returns the objects that go: the deleted ones, and those whose owners all go without orphaning them.
func (m model) doomed() map[int]bool {
	doomed := map[int]bool{}
	for i := range m.deleted {
		doomed[i] = true
	}
	spares := func(owner int) bool { return !doomed[owner] || m.deleted[owner] == metav1.DeletePropagationOrphan }
	for range m.owners {
		for i, owners := range m.owners {
			if len(owners) > 0 && !slices.ContainsFunc(owners, spares) {
				doomed[i] = true
			}
		}
	}
	return doomed
}

// isRacy reports whether the outcome depends on the order of events, here as on the reference: if an object's
// only owners are some that orphan it and some that take it along, or the collector may get to an orphaning owner first.
func (m model) isRacy() bool {
	doomed := m.doomed()
	orphans := func(i int) bool { return m.deleted[i] == metav1.DeletePropagationOrphan }
	for i, owners := range m.owners {
		if slices.ContainsFunc(owners, func(o int) bool { return !doomed[o] }) {
			continue
		}
		takenAlong := slices.ContainsFunc(owners, func(o int) bool { return !orphans(o) })
		if takenAlong && (orphans(i) || m.deleted[i] == "" && slices.ContainsFunc(owners, orphans)) {
			return true
		}
	}
	return false
}

func (m model) left() string {
	doomed, objects := m.doomed(), map[string][]string{}
	for i, owners := range m.owners {
		if !doomed[i] {
			objects[at(i).Name] = nil
			for _, owner := range owners {
				if !doomed[owner] {
					objects[at(i).Name] = append(objects[at(i).Name], at(owner).Name)
				}
			}
		}
	}
	return fmt.Sprint(objects)
}

func randomModel(r *rand.Rand, size int) model {
	m := model{owners: make([][]int, size), deleted: map[int]metav1.DeletionPropagation{}}
	for i := range m.owners {
		among := i
		if r.IntN(4) == 0 { // this makes cycles
			among = size
		}
		m.owners[i] = r.Perm(among)[:min(among, []int{0, 1, 1, 1, 2, 3}[r.IntN(6)])]
	}
	policies := []metav1.DeletionPropagation{metav1.DeletePropagationBackground, metav1.DeletePropagationForeground, metav1.DeletePropagationOrphan}
	for _, i := range r.Perm(size)[:size/3] {
		m.deleted[i] = policies[r.IntN(3)]
		if m.isRacy() {
			delete(m.deleted, i)
		}
	}
	return m
}

func TestRandomGraphsEndAsTheModelSays(t *testing.T) {
	for seed := range uint64(60) {
		synctest.Test(t, func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 4))
			m, w := randomModel(r, 6+r.IntN(20)), newWorld(t, apiserver.Config{})
			for i := range m.owners {
				w.create(i)
			}
			for i, owners := range m.owners {
				for _, owner := range owners {
					w.own(i, owner, r.IntN(3) > 0)
				}
			}
			var deletions sync.WaitGroup
			for _, i := range slices.Sorted(maps.Keys(m.deleted)) {
				deletions.Go(func() { w.delete(i, m.deleted[i]) })
			}
			deletions.Wait()
			if got, want := w.left(), m.left(); got != want {
				t.Errorf("seed %d: owners %v, deleted %v\nleft %s\nwant %s", seed, m.owners, m.deleted, got, want)
			}
		})
	}
}

func TestACycleDeletedAllAtOnceEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const size = 3
		w := newWorld(t, apiserver.Config{Controllers: []string{"-garbagecollector"}})
		for i := range size {
			w.create(i)
		}
		for i := range size {
			w.own(i, (i+1)%size, true)
			w.delete(i, metav1.DeletePropagationForeground)
		}
		if got := newWorld(t, apiserver.Config{Snapshot: w.Snapshot()}).left(); got != "map[]" {
			t.Errorf("left %s, want nothing", got)
		}
	})
}

func TestAnObjectAdoptedAtTheLastMomentStays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var w world
		var adoption sync.Once
		w = newWorld(t, apiserver.Config{Admission: []admission.Plugin{admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
			if r.Operation == admission.Delete && r.Name == "2" {
				adoption.Do(func() { w.own(2, 1, false) })
			}
			return nil
		})}})
		for i := range 3 {
			w.create(i)
		}
		w.own(2, 0, false)
		w.delete(0, metav1.DeletePropagationBackground)
		if got, want := w.left(), "map[1:[] 2:[1]]"; got != want {
			t.Errorf("left %s, want %s", got, want)
		}
	})
}

func TestACascadeIsFinishedAfterARestart(t *testing.T) {
	for policy, want := range map[metav1.DeletionPropagation]string{
		metav1.DeletePropagationBackground: "map[]",
		metav1.DeletePropagationForeground: "map[]",
		metav1.DeletePropagationOrphan:     "map[1:[] 2:[] 3:[1] 4:[1] 5:[2] 6:[2]]",
	} {
		synctest.Test(t, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "state.db")
			open := func(plugins ...admission.Plugin) world {
				db, err := bolt.Open(path)
				if err != nil {
					t.Fatal(err)
				}
				return newWorld(t, apiserver.Config{Storage: db, Admission: plugins})
			}
			var stuck atomic.Bool
			w := open(admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
				if stuck.Load() && r.Name == "2" {
					return errors.New("the cascade stops here")
				}
				return nil
			}))
			w.create(0)
			for i := 1; i < 7; i++ {
				w.create(i)
				w.own(i, (i-1)/2, true)
			}
			stuck.Store(true)
			w.delete(0, policy)
			if got := w.left(); got == want {
				t.Fatalf("%s: the cascade was not interrupted", policy)
			}
			if err := w.Close(); err != nil {
				t.Fatal(err)
			}
			if got := open().left(); got != want {
				t.Errorf("%s: left %s, want %s", policy, got, want)
			}
		})
	}
}

func TestAnOwnersKindMayBeDefinedLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, apiserver.Config{})
		w.Create(at(0), `{metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Widget, name: w, uid: gone}]}}`)
		if got, want := w.left(), "map[0:[w]]"; got != want {
			t.Fatalf("without the kind: left %s, want %s", got, want)
		}
		w.Create(admission.Ref{Group: "apiextensions.k8s.io", Resource: "customresourcedefinitions", Name: "widgets.example.com"},
			`{spec: {group: example.com, scope: Namespaced, names: {plural: widgets, kind: Widget},
				versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`)
		if got := w.left(); got != "map[]" {
			t.Errorf("with the kind: left %s, want nothing", got)
		}
	})
}

func TestMissedChangesAreMadeUpFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, apiserver.Config{})
		for i := range 20 {
			w.create(i)
		}
		forget := func() {
			if err := w.ExpireHistory(); err != nil {
				t.Fatal(err)
			}
		}
		for i := 1; i < 20; i++ {
			w.own(i, i-1, true)
			forget()
		}
		w.delete(0, metav1.DeletePropagationForeground)
		forget()
		if got := w.left(); got != "map[]" {
			t.Errorf("left %s, want nothing", got)
		}
	})
}

func TestAnExtensionKeepsWhatTheServerInFrontMayOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const maps = "/api/v1/namespaces/default/configmaps"
		front := servertest.Start(t, apiserver.Config{})
		extension := servertest.Start(t, apiserver.Config{Access: apiserver.Access{Delegation: apiserver.Delegation{Authorization: front.RESTConfig()}}})
		for name, home := range map[string]*servertest.Server{"far": front, "near": extension} {
			uid := jsonx.String(home.Want(201, "POST", maps, "{metadata: {name: "+name+"}}").Object(), "metadata", "uid")
			extension.Want(201, "POST", maps, fmt.Sprintf("{metadata: {name: of-%s, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: %[1]s, uid: %q}]}}", name, uid))
		}
		extension.Want(200, "DELETE", maps+"/near", "")
		synctest.Wait()
		extension.Want(200, "GET", maps+"/of-far", "")
		extension.Want(404, "GET", maps+"/of-near", "")
	})
}
