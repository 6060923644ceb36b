package store

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/storage"
)

func TestSketchNeverRulesOutALabelThatIsThere(t *testing.T) {
	const rounds = 2000
	random, passed := rand.New(rand.NewPCG(1, 2)), 0
	for range rounds {
		labels, wanted := map[string]any{}, Sketch(0)
		for i := range random.IntN(6) {
			name, value := fmt.Sprint("name", i), fmt.Sprint("é\"", random.IntN(50))
			labels[name] = value
			if random.IntN(2) == 0 {
				wanted |= SketchOf(name, value)
			}
		}
		e := NewEntry(storage.Key{}, 1, jsonx.AppendObject(nil, map[string]any{"metadata": map[string]any{"labels": labels}}))
		if !e.MayHave(wanted) {
			t.Fatalf("%s is ruled out by its own labels", e.Data)
		}
		if e.MayHave(SketchOf("name0", fmt.Sprint("other", random.IntN(50)))) {
			passed++
		}
	}
	if passed > rounds/20 {
		t.Errorf("%d of %d entries may have a label that they lack; want at most one in twenty", passed, rounds)
	}
}
