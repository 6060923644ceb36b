package history

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/internal/testkit/enginetest"
	"github.com/coracle-k8s/coracle/storage"
)

// A write is a made-up change, some time after the one before.
type write struct {
	from    caller
	object  int
	after   time.Duration
	creates bool
}

func TestWhatIsAHotLoop(t *testing.T) {
	const inBubble, realTime = true, false
	always := func(w write) func(int) write { return func(int) write { return w } }
	inTurn := func(writes ...write) func(int) write { return func(i int) write { return writes[i%len(writes)] } }
	for _, tc := range []struct {
		name    string
		virtual bool
		writes  int
		next    func(i int) write
		// foundAt is the number of the write that reveals a loop, or zero.
		foundAt   int
		unwatched bool
	}{
		{name: "one object", virtual: inBubble, next: always(write{from: fromController}), foundAt: 2000},
		{name: "one object, in real time", virtual: realTime, next: always(write{from: fromController, after: 3 * time.Millisecond}), foundAt: 2012},
		{name: "a hundred objects", virtual: inBubble, next: func(i int) write { return write{from: fromController, object: i % 100} }, foundAt: 4970},
		{name: "a fight with the server", virtual: inBubble, next: inTurn(write{from: fromController}, write{from: fromServer}), foundAt: 3969},
		{name: "a controller written by hand", virtual: inBubble, next: always(write{from: fromGoroutine}), foundAt: 50_000},
		{name: "creations without end", virtual: inBubble, next: func(i int) write { return write{from: fromController, object: i, creates: true} }, foundAt: 10_000},
		{name: "a loop that makes the server work", virtual: inBubble, foundAt: 19_999, next: func(i int) write {
			return []write{{from: fromController}, {from: fromServer, object: i}}[i%2]
		}},

		{name: "the test's own loop", virtual: inBubble, writes: 250_000, next: always(write{from: fromTest})},
		{name: "a controller that answers the test", virtual: inBubble, writes: 120_000, next: inTurn(write{from: fromTest}, write{from: fromController})},
		{name: "a controller that answers a worker", virtual: inBubble, writes: 40_000, next: inTurn(write{from: fromGoroutine}, write{from: fromController})},
		{name: "a controller that lags behind the test", virtual: inBubble, writes: 40_000, next: func(i int) write {
			return []write{{from: fromTest}, {from: fromController}}[min(1, i/10_000)]
		}},
		{name: "a benchmark's workers", virtual: realTime, writes: 250_000, next: always(write{from: fromGoroutine})},
		{name: "workers that watch nothing", virtual: inBubble, writes: 120_000, next: always(write{from: fromGoroutine}), unwatched: true},
		{name: "a requeue each second for a day", virtual: inBubble, writes: 86_400, next: always(write{from: fromController, after: time.Second})},
		{name: "a requeue each millisecond", virtual: inBubble, writes: 86_400, next: always(write{from: fromController, after: time.Millisecond})},
		{name: "a short requeue in real time", virtual: realTime, writes: 86_400, next: always(write{from: fromController, after: 10 * time.Millisecond})},
		{name: "ten writes to each of many objects", virtual: inBubble, writes: 100_000, next: func(i int) write { return write{from: fromController, object: i % 10_000} }},
		{name: "a status that follows a large rollout", virtual: inBubble, writes: 18_000, next: func(i int) write {
			return []write{{from: fromController}, {from: fromServer, object: i}}[i%2]
		}},
		{name: "the server's own work", virtual: inBubble, writes: 250_000, next: always(write{from: fromServer})},
	} {
		t.Run(tc.name, func(t *testing.T) {
			l := New(Options{})
			enginetest.New(t, storage.NewMemory(), l.Part)
			l.virtual = tc.virtual
			if !tc.unwatched {
				l.open[&request{Record: Record{Verb: "watch"}}] = true
			}
			entry, now, foundAt := store.NewEntry(storage.Key{}, 1, []byte(`{"metadata":{}}`)), l.began, 0
			for i := 0; i < max(tc.writes, tc.foundAt) && foundAt == 0; i++ {
				w := tc.next(i)
				now = now.Add(w.after)
				r := &Record{Time: now, BuiltIn: w.from == fromServer, Key: storage.Key{Resource: "boats", Name: fmt.Sprint(w.object)}, After: entry}
				if !w.creates {
					r.Before = entry
				}
				if l.lookForLoop(r, w.from) != nil {
					foundAt = i + 1
				}
			}
			if foundAt != tc.foundAt {
				t.Errorf("a loop was found at write %d, want %d", foundAt, tc.foundAt)
			}
		})
	}
}

func TestAFloodPushesOutOnlyItsOwnSort(t *testing.T) {
	l, random := New(Options{}), rand.New(rand.NewPCG(1, 2))
	large := store.NewEntry(storage.Key{}, 1, make([]byte, 1<<20))
	const total = 100_000
	for i := range total {
		switch {
		case i == total/4:
			l.add(&Record{Verb: "create", Code: http.StatusForbidden, Error: "no"})
		case random.IntN(100) == 0:
			l.add(&Record{Verb: "update", Before: large, After: large})
		default:
			l.add(&Record{Verb: "get"})
		}
		if len(l.routine.records) > maxRecords || len(l.writes.records)*2<<20 > maxBytes {
			t.Fatalf("%d reads and %d large writes are kept", len(l.routine.records), len(l.writes.records))
		}
	}
	records, dropped := l.Records()
	if len(records)+dropped != total || records[0].Number != 1 || records[len(records)-1].Number != total {
		t.Errorf("%d records from %d to %d are kept, and %d dropped", len(records), records[0].Number, records[len(records)-1].Number, dropped)
	}
	if !slices.ContainsFunc(records, func(r Record) bool { return r.refused() }) {
		t.Error("the refusal was dropped")
	}
}

func TestCompare(t *testing.T) {
	for _, tc := range []struct{ name, before, after, want string }{
		{"equal", `{"a":[1]}`, `{"a":[1]}`, ``},
		{"a new map is opened", `{}`, `{"status":{"n":1}}`, `.status.n: (none) → 1`},
		{"an empty one is a value", `{"a":{}}`, `{}`, `.a: {} → (none)`},
		{"odd keys are quoted", `{"a.b/c":1}`, `{"a.b/c":2}`, `["a.b/c"]: 1 → 2`},
		{"items go by their type", `{"c":[{"type":"A"},{"type":"B","x":1}]}`, `{"c":[{"type":"B","x":2}]}`, `.c[A].type: "A" → (none); .c[B].x: 1 → 2`},
		{"items of one name", `[{"name":"a","x":1},{"name":"a","x":2}]`, `[{"name":"a","x":1},{"name":"a","x":3}]`, `[a][1].x: 2 → 3`},
		{"a new order", `{"c":[{"name":"a"},{"name":"b"}]}`, `{"c":[{"name":"b"},{"name":"a"}]}`, `.c: [{"name":"a"},{"name":"b"}] → [{"name":"b"},{"name":"a"}]`},
		{"lists of values are whole", `{"f":["a"]}`, `{"f":["a","b"]}`, `.f: ["a"] → ["a","b"]`},
		{"no line is forged", `{}`, `{"a\n\u001b":"\u202e"}`, `.a\n\x1b: (none) → "\u202e"`},
	} {
		before, _ := jsonx.Decode([]byte(tc.before))
		after, _ := jsonx.Decode([]byte(tc.after))
		var got []string
		for _, d := range compare("", before, after) {
			got = append(got, d.String())
		}
		if strings.Join(got, "; ") != tc.want {
			t.Errorf("%s: got %q, want %s", tc.name, got, tc.want)
		}
	}
}
