package servertest

import (
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

func TestALeakedGoroutineIsFound(t *testing.T) {
	release := make(chan struct{})
	label("leaky").do(func() { go func() { <-release }() })
	if err := label("leaky").awaitNone(0); err == nil || !strings.Contains(err.Error(), t.Name()) {
		t.Errorf("got %v, want the goroutine's stack", err)
	}
	must(t, label("other").awaitNone(0))
	close(release)
	must(t, label("leaky").awaitNone(patience))
}

func TestAStoreThatDepartsFromItsLogIsFound(t *testing.T) {
	key := storage.Key{Resource: "things", Name: "a"}
	for name, tc := range map[string]struct {
		damage func(*replayer, *store.Entry)
		want   string
	}{
		"shared bytes are written to": {func(_ *replayer, e *store.Entry) { e.Data[0] = ' ' }, "in the snapshot"},
		"an object vanishes":          {func(r *replayer, _ *store.Entry) { r.store.Apply(9, []storage.Record{{Key: key, Revision: 9}}) }, "has 0 objects"},
		"a revision is used again":    {func(r *replayer, e *store.Entry) { r.Apply(9, []storage.Record{{Key: key, Revision: e.Revision}}) }, "has the revision"},
		"a change starts from another state": {func(r *replayer, _ *store.Entry) {
			r.store.Apply(8, []storage.Record{{Key: key, Revision: 8, Value: []byte(`{}`)}})
			r.Apply(9, []storage.Record{{Key: key, Revision: 9}})
		}, "but the log has"},
	} {
		t.Run(name, func(t *testing.T) {
			r := &replayer{Backend: storage.NewMemory()}
			s, err := store.Open(t.Context(), r, store.Options{})
			must(t, err)
			entry, err := s.Commit(t.Context(), storage.Write{Key: key, Value: []byte(`{}`)})
			must(t, err)
			must(t, r.check())
			tc.damage(r, entry)
			must(t, s.Close())
			if err := r.check(); err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("got %v, want an error with %q", err, tc.want)
			}
		})
	}
}
