package store_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

func TestSiftAgreesWithMayHave(t *testing.T) {
	for seed := range uint64(50) {
		random, sketch := rand.New(rand.NewPCG(seed, 0)), store.SketchOf("shard", "1")
		entries := make([]*store.Entry, random.IntN(400))
		for i := range entries {
			entries[i] = store.NewEntry(storage.Key{}, 1, fmt.Appendf(nil, `{"metadata":{"labels":{"shard":"%d"}}}`, random.IntN(4)))
		}
		cold := slices.Collect(sketch.Sift(slices.Values(entries))) // no sketch has been made yet
		want := slices.DeleteFunc(slices.Clone(entries), func(e *store.Entry) bool { return !e.MayHave(sketch) })
		limit := 1 + random.IntN(len(want)+1)
		var first []*store.Entry
		for e := range sketch.Sift(slices.Values(entries)) {
			first = append(first, e)
			if len(first) == limit {
				break
			}
		}
		if !slices.Equal(cold, want) || !slices.Equal(first, want[:min(limit, len(want))]) {
			t.Fatalf("seed %d: got %d entries, and %d of the first %d; want %d", seed, len(cold), len(first), limit, len(want))
		}
	}
}
