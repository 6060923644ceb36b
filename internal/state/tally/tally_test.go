package tally

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

func TestTotalsEqualARecountAndEachStateIsReadOnce(t *testing.T) {
	for _, historyBytes := range []int64{1, 1 << 20} {
		s, err := store.Open(t.Context(), storage.NewMemory(), store.Options{HistoryBytes: historyBytes})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = s.Close() })
		total, read := 0, map[int64]bool{}
		sum := Tally[int]{
			Resource: "things", Namespace: "a",
			Read: func(e *store.Entry) (int, error) {
				if read[e.Revision] {
					t.Errorf("%v was read twice at revision %d", e.Key, e.Revision)
				}
				read[e.Revision] = true
				return strconv.Atoi(string(e.Data))
			},
			Count: func(n, sign int) { total += sign * n },
		}
		random := rand.New(rand.NewPCG(1, 2))
		for range 200 {
			for range random.IntN(1 << random.IntN(8)) {
				w := storage.Write{Key: storage.Key{Resource: "things", Namespace: string(rune('a' + random.IntN(2))), Name: strconv.Itoa(random.IntN(9))}}
				if old := s.Snapshot().Get(w.Key); old != nil {
					w.Revision = old.Revision
				}
				if w.Revision == 0 || random.IntN(3) > 0 {
					w.Value = []byte(strconv.Itoa(random.IntN(1000)))
				}
				if _, err := s.Commit(t.Context(), w); err != nil {
					t.Fatal(err)
				}
			}
			want := 0
			for e := range s.Snapshot().Range("things", "a", storage.Key{}) {
				n, _ := strconv.Atoi(string(e.Data))
				want += n
			}
			if err := sum.Update(s); err != nil || total != want {
				t.Fatalf("the total is %d (%v), want %d", total, err, want)
			}
		}
	}
}
