package history

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/testkit/bubble"
	"github.com/coracle-k8s/coracle/storage"
)

// Much writing is no sign of a hot loop: a large rollout, a benchmark and a day of periodic requeues write more than
// one does. Its signs are that the same objects change again and again, that nothing new happens meanwhile, that no
// timer paces it, and that the test does not drive it. So a tally counts the changes of each object, and starts
// anew when the test writes or a bubble's clock moves. Real time always moves, so there the counts fall as it passes.

// A guard looks for hot loops.
type guard struct {
	// controllers counts since the last write by any other client.
	controllers tally
	// goroutines counts since the test's last write. It is patient, and used only in a bubble, which a loop would hang.
	goroutines tally
	// inputs counts the changes that controllers may still have to answer: those of other clients since all was quiet.
	inputs int
	// futile counts the controllers' requests at one instant of a bubble since anything changed.
	futile   int
	futileAt time.Time
	// settling is set during Settle.
	settling *settling

	// found says that a loop has been reported, and stopped counts the writes that were refused since.
	found   bool
	stopped int
	// spinning says that the loop changes nothing, so that refusing writes may not end it.
	spinning bool
}

// stop refuses the requests that a loop lives on, once one has been found in a bubble.
// So its clock moves and the test can end. It reports whether it has refused the request.
//
// It answers at once, since a client that waits with a mutex held would keep the clock standing too.
// Only a client that goes on trying is made to wait.
func (l *Log) stop(q *request, r *http.Request) bool {
	const atOnce = 1000
	l.mu.Lock()
	stops := l.virtual && l.guard.found && !q.renewal() && (q.isWrite() || l.guard.spinning && q.Verb != "watch")
	if stops {
		l.guard.stopped++
	}
	waits := l.guard.stopped > atOnce
	l.mu.Unlock()
	if stops {
		if waits {
			bubble.Sleep(r.Context(), 30*time.Second)
		}
		status.Write(q, apierrors.NewServiceUnavailable("apiservertest refuses this, to end a hot loop"))
	}
	return stops
}

// report ends a Settle with a loop. If there is none, it returns the error for the test. It needs mu.
func (g *guard) report(loop error) error {
	g.found = true
	if g.settling == nil {
		return fmt.Errorf("a hot loop: %w\nIf the test means to do this, start it with AllowHotLoops", loop)
	}
	g.settling.stop(loop)
	g.settling = nil
	return nil
}

// lookForSpin counts a request that has changed nothing. A controller that tries again and again without a pause hangs a bubble. It needs mu.
func (l *Log) lookForSpin(r *Record, from caller) error {
	g := &l.guard
	if !l.virtual || g.found || g.settling == nil && l.options.AllowHotLoops {
		return nil
	}
	if from != fromController || !r.Time.Equal(g.futileAt) {
		g.futile, g.futileAt = 0, r.Time
	}
	// One reconciliation may well make a few dozen requests.
	const perObject, most = 10, 1_000
	if g.futile++; !l.exceeds(g.futile/perObject, most, &tally{start: l.engine.Store.Snapshot(), inputs: g.inputs}) {
		return nil
	}
	g.spinning = true
	return g.report(fmt.Errorf("%d requests without a pause have changed nothing. The last:\n%s", g.futile, l.Line(*r)))
}

// lookForLoop counts a change, and returns the first loop that is found outside Settle. It needs mu.
func (l *Log) lookForLoop(r *Record, from caller) error {
	g := &l.guard
	if r.Key.Resource == events {
		return nil // each has a new name, which would look like progress
	}
	g.futile = 0
	if from == fromTest || from == fromGoroutine {
		g.inputs++
	}
	if s := g.settling; s != nil && !r.renewal() {
		if loop := l.countIn(&s.tally, r, limits{repeats: 200 - hot, each: 2_000}, false); loop != nil {
			return g.report(loop)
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
	return g.report(loop)
}

// describeLoop says who keeps changing an object, and what differs. It needs mu.
func (l *Log) describeLoop(key storage.Key, times int) error {
	const examined, shown = 20, 3
	changes := slices.DeleteFunc(l.since(0), func(r Record) bool { return r.Key != key || !r.Changed() })
	changes = changes[max(0, len(changes)-min(examined, times)):]
	if len(changes) == 0 {
		return fmt.Errorf("%s was written %d times", printable((&Record{Key: key}).object()), times)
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
	text := fmt.Sprintf("%s was written %d times by %s; %s", changes[len(changes)-1].object(), times, strings.Join(authors, " and "), what)
	return fmt.Errorf("%s. The last writes:%s", printable(text), strings.Join(lines, ""))
}
