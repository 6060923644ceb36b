package node

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// put stores an object with a spec, or deletes it if the spec is empty.
func put(t *testing.T, s *store.Store, key storage.Key, spec string) {
	t.Helper()
	w := storage.Write{Key: key}
	if spec != "" {
		w.Value = fmt.Appendf(nil, `{"apiVersion":"v1","kind":"K","metadata":{"name":%q},"spec":%s}`, key.Name, spec)
	}
	if old := s.Snapshot().Get(key); old != nil {
		w.Revision = old.Revision
	} else if spec == "" {
		return
	}
	if _, err := s.Commit(t.Context(), w); err != nil {
		t.Fatal(err)
	}
}

func openStore(t *testing.T) *store.Store {
	s, err := store.Open(t.Context(), storage.NewMemory(), store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func podSpec(node, secret, claim int) string {
	return fmt.Sprintf(`{"imagePullSecrets":[{"name":"%d"}],"nodeName":"%d","volumes":[{"persistentVolumeClaim":{"claimName":"%d"}}]}`, secret, node, claim)
}

func TestTheGraphFollowsTheLog(t *testing.T) {
	type links struct{ node, secret, claim int }
	s, random := openStore(t), rand.New(rand.NewPCG(1, 2))
	g, podsNow, volumesNow := newGraph(s), map[storage.Key]links{}, map[storage.Key]links{}
	for step := range 2000 {
		l := links{random.IntN(3), random.IntN(6), random.IntN(4)}
		key, model, spec := storage.Key{Resource: pods, Namespace: "n", Name: fmt.Sprint(random.IntN(6))}, podsNow, podSpec(l.node, l.secret, l.claim)
		if random.IntN(2) == 0 {
			key.Resource, key.Namespace, model = volumes, "", volumesNow
			spec = fmt.Sprintf(`{"claimRef":{"name":"%d","namespace":"n"},"rbd":{"secretRef":{"name":"%d"}}}`, l.claim, l.secret)
		}
		model[key] = l
		if random.IntN(3) == 0 {
			delete(model, key)
			spec = ""
		}
		put(t, s, key, spec)
		if random.IntN(50) == 0 {
			s.Expire("")
		}
		if random.IntN(3) == 0 {
			continue
		}

		node, secret, want := random.IntN(3), random.IntN(6), false
		for _, pod := range podsNow {
			want = want || pod.node == node && pod.secret == secret
			for _, volume := range volumesNow {
				want = want || pod.node == node && pod.claim == volume.claim && volume.secret == secret
			}
		}
		if got, err := g.reaches(fmt.Sprint(node), storage.Key{Resource: secrets, Namespace: "n", Name: fmt.Sprint(secret)}); got != want || err != nil {
			t.Fatalf("step %d: node %d reaches Secret %d: %t, %v; want %t with %v and %v", step, node, secret, got, err, want, podsNow, volumesNow)
		}
	}
	for _, model := range []map[storage.Key]links{podsNow, volumesNow} {
		for key := range model {
			put(t, s, key, "")
		}
	}
	if _, err := g.reaches("0", storage.Key{Resource: secrets}); err != nil || len(g.needs) > 0 {
		t.Errorf("without objects the graph has %v (%v)", g.needs, err)
	}
}

func TestAQuestionReadsOnlyWhatHasChanged(t *testing.T) {
	s := openStore(t)
	g, reads := newGraph(s), 0
	read := g.tallies[pods].Read
	g.tallies[pods].Read = func(e *store.Entry) (edges, error) {
		reads++
		return read(e)
	}
	for i := range 100 {
		put(t, s, storage.Key{Resource: pods, Namespace: "n", Name: fmt.Sprint(i)}, podSpec(0, i, i))
		if found, err := g.reaches("0", storage.Key{Resource: secrets, Namespace: "n", Name: fmt.Sprint(i)}); !found || err != nil || reads != i+1 {
			t.Fatalf("with %d Pods: %t, %v, after %d reads", i+1, found, err, reads)
		}
	}
}
