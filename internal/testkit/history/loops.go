package history

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Much writing is no sign of a hot loop: a large rollout, a benchmark and a day of periodic requeues write more than
// one does. Its signs are that the same objects change again and again, that nothing new happens meanwhile, that no
// timer paces it, and that the test does not drive it. So a tally counts the changes of each object, and starts
// anew when the test writes or a bubble's clock moves. Real time always moves, so there the counts fall as it passes.

// limits say when a tally finds a loop.
type limits struct {
	// repeats is how many changes in a row may go to objects that are hot.
	repeats int
	// each is how often one object may change, and how many may be made for one owner, even while new things happen.
	// It is raised by the number of objects that the server had, since a controller may report on each.
	each int
}

const (
	// hot is the count above which an object's change is a repeat. Any other change is progress.
	hot = 30
	// cooling is the real time in which a count falls by one.
	cooling = 10 * time.Millisecond
	// maxCounts bounds a tally's memory.
	maxCounts = 1 << 18
)

// A guard looks for hot loops.
type guard struct {
	// controllers counts since the last write by any other client.
	controllers tally
	// goroutines counts since the test's last write. It is patient, and used only in a bubble, which a loop would hang.
	goroutines tally
	// settling is set during Settle.
	settling *settling

	// found says that a loop has been reported, and stopped counts the writes that were refused since.
	found   bool
	stopped int
}

// stop refuses a write once a loop has been found in a bubble, so that its clock moves and the test can end. It reports whether it has.
//
// It answers at once, since a client that waits with a mutex held would keep the clock standing too.
// Only a client that goes on trying is made to wait.
func (l *Log) stop(q *request, r *http.Request) bool {
	const atOnce = 1000
	l.mu.Lock()
	stops := l.virtual && l.guard.found && q.IsWrite() && !q.renewal()
	if stops {
		l.guard.stopped++
	}
	waits := l.guard.stopped > atOnce
	l.mu.Unlock()
	if stops {
		if waits {
			sleep(r.Context(), 30*time.Second)
		}
		status.Write(q, apierrors.NewServiceUnavailable("apiservertest takes no more writes, to end a hot loop"))
	}
	return stops
}

// lookForLoop counts a change, and returns the first loop that is found outside Settle. It needs mu.
func (l *Log) lookForLoop(r *Record, from caller) error {
	g := &l.guard
	if r.Key.Resource == events {
		return nil // each has a new name, which would look like progress
	}
	if s := g.settling; s != nil && !r.renewal() {
		if loop := l.countIn(&s.tally, r, limits{repeats: 200 - hot, each: 2_000}, false); loop != nil {
			g.settling, g.found = nil, true
			s.stop(loop)
		}
		return nil
	}
	if g.found || l.options.AllowHotLoops {
		return nil
	}
	if from == fromTest || l.virtual && !r.Time.Equal(g.goroutines.last) {
		g.controllers, g.goroutines = tally{}, tally{}
	}
	var loop error
	switch from {
	case fromTest:
		return nil
	case fromGoroutine:
		g.controllers = tally{}
	default:
		loop = l.countIn(&g.controllers, r, limits{repeats: 2_000 - hot, each: 10_000}, !l.virtual)
	}
	if l.virtual && loop == nil {
		loop = l.countIn(&g.goroutines, r, limits{repeats: 50_000 - hot, each: 200_000}, false)
	}
	if loop == nil {
		return nil
	}
	if len(l.watched()) == 0 { // without a watch, no write can cause the next
		g.controllers, g.goroutines = tally{}, tally{}
		return nil
	}
	g.found = true
	return fmt.Errorf("a hot loop: %w\nIf the test means to do this, start it with AllowHotLoops", loop)
}

// A tally counts changes. Its zero value is empty.
type tally struct {
	counts  map[subject]count
	repeats int
	// start is the state at the first change, and last the time of the latest.
	start *store.Snapshot
	last  time.Time
}

// A subject is an object or, if its key has no name, the creations for one owner.
type subject struct {
	storage.Key
	owner string
}

type count struct {
	// total is the number of changes, and heat is what cooling has left of it.
	total, heat int
	cooled      time.Time
}

func (t *tally) raise(s subject, now time.Time, cools bool) count {
	c := t.counts[s]
	if cools {
		if steps := now.Sub(c.cooled) / cooling; int64(steps) >= int64(c.heat) {
			c = count{cooled: now}
		} else {
			c.heat, c.cooled = c.heat-int(steps), c.cooled.Add(steps*cooling)
		}
	}
	c.total, c.heat = c.total+1, c.heat+1
	t.counts[s] = c
	return c
}

// countIn adds a change to a tally, and describes the loop if a limit is reached. The server's own changes can only be progress.
func (l *Log) countIn(t *tally, r *Record, most limits, cools bool) error {
	if t.counts == nil || len(t.counts) > maxCounts {
		*t = tally{counts: map[subject]count{}, start: l.engine.Store.Snapshot()}
	}
	t.last = r.Time
	c := t.raise(subject{Key: r.Key}, r.Time, cools)
	if c.heat <= hot {
		t.repeats = 0
	}
	if r.BuiltIn {
		return nil
	}
	if c.heat > hot {
		t.repeats++
	}
	tooMany := func(c count) bool { return c.heat >= most.each && c.heat >= most.each+objectsIn(t.start) }
	if t.repeats >= most.repeats || tooMany(c) {
		return l.describeLoop(r.Key, c.total)
	}
	if r.Before == nil {
		siblings := subject{Key: storage.Key{Resource: r.Key.Resource, Namespace: r.Key.Namespace}}
		if owners := r.After.Owners(); len(owners) > 0 {
			siblings.owner = owners[0].UID
		}
		if made := t.raise(siblings, r.Time, cools); tooMany(made) {
			return fmt.Errorf("%s has made %d %s, and goes on", printable(r.Author), made.total, printable(r.family()))
		}
	}
	return nil
}

func objectsIn(s *store.Snapshot) (n int) {
	for resource := range s.Resources() {
		n += s.Count(resource)
	}
	return n
}

// describeLoop says who keeps changing an object, and what differs. It needs mu.
func (l *Log) describeLoop(key storage.Key, times int) error {
	const examined, shown = 20, 3
	changes := slices.DeleteFunc(l.since(0), func(r Record) bool { return r.Key != key || !r.Changed() })
	changes = changes[max(0, len(changes)-min(examined, times)):]
	if len(changes) == 0 {
		return fmt.Errorf("%s was written %d times", printable((&Record{Key: key}).Object()), times)
	}
	var authors, paths, lines []string
	remade := false
	for i, r := range changes {
		authors, remade = append(authors, r.Author), remade || r.After == nil
		for _, d := range r.Diff() {
			paths = append(paths, d.Path)
		}
		if i >= len(changes)-shown {
			lines = append(lines, "\n"+l.Line(r))
		}
	}
	authors, paths = slices.Compact(slices.Sorted(slices.Values(authors))), slices.Compact(slices.Sorted(slices.Values(paths)))
	var what string
	switch {
	case remade:
		what = "it is deleted and made again"
	case len(paths) == 0:
		what = "only .metadata.managedFields differs"
	case len(paths) == 1:
		what = "only " + paths[0] + " differs"
	default:
		what = "only " + firstOf(paths, 6) + " differ"
	}
	text := fmt.Sprintf("%s was written %d times by %s; %s", changes[len(changes)-1].Object(), times, strings.Join(authors, " and "), what)
	return fmt.Errorf("%s. The last writes:%s", printable(text), strings.Join(lines, ""))
}
