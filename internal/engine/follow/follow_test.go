package follow

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

func TestEachGoesOnAndTriesAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, err := store.Open(t.Context(), storage.NewMemory(), store.Options{})
		if err != nil {
			t.Fatal(err)
		}
		add := func(name string) {
			key := storage.Key{Resource: "things", Name: name}
			value := jsonx.AppendObject(nil, map[string]any{"apiVersion": "v1", "kind": "Thing", "metadata": Metadata(key)})
			if err := Write(t.Context(), s, key, func(*store.Entry) ([]byte, error) { return value, nil }); err != nil {
				t.Fatal(err)
			}
		}
		add("a")
		var seen []string
		done := make(chan struct{})
		go func() {
			defer close(done)
			Each(t.Context(), s, "things", func(_ context.Context, c store.Change) error {
				if seen = append(seen, c.After.Key.Name); len(seen) == 1 {
					return errors.New("not yet")
				}
				return nil
			})
		}()
		synctest.Wait()
		add("b")
		time.Sleep(time.Hour)
		if err := s.Close(); err != nil {
			t.Fatal(err)
		}
		if <-done; !slices.Equal(seen, []string{"a", "b", "a", "b"}) {
			t.Errorf("saw %v, want each object once before the retry and once in it", seen)
		}
	})
}
