package explore

import (
	"context"
	"crypto/sha256"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/testkit/bubble"
	"github.com/coracle-k8s/coracle/internal/testkit/history"
	"github.com/coracle-k8s/coracle/internal/testkit/outcome"
	"github.com/coracle-k8s/coracle/internal/testkit/process"
	"github.com/coracle-k8s/coracle/storage"
)

// A Subject is the parts of a run's test server.
type Subject struct {
	History   *history.Log
	Processes *process.Table
	// Faulted is set when a fault strikes.
	Faulted *atomic.Bool
	// Close closes the server.
	Close func() error
}

// A Run is one playing of a scenario, in a bubble of its own. Its server needs its Part and its Wrap.
type Run struct {
	exploration *exploration
	// variant sets the calm runs apart, in their clocks, revisions and pacing. Runs with faults are like the first.
	variant int
	trial   trial // empty for a calm run
	// A calm run ends at the checkpoint stopAt, if it has one. If it lingers, it first samples what time and a restart bring.
	stopAt  string
	lingers bool
	paced   bool
	// Brief says that enough failures have shown their history.
	Brief bool

	t       testing.TB
	subject Subject
	engine  *engine.Engine
	// finding is the first line of the first failure that the reporter was told of, as a string.
	finding atomic.Value

	// These are the scenario's goroutine's, and are read once it has ended.
	visits    map[string]int
	samples   map[string][]*outcome.Sample
	restarted *outcome.Sample
	denials   []history.Record
	mismatch  *mismatch
	ended     bool // it has reached the end, or stopAt
	failed    bool

	mu     sync.Mutex // guards the fields below
	passed []string   // the checkpoints, in order
	// armed says whether actions count. narrowed says that the scenario has called Narrow.
	armed, narrowed bool
	// testRequests counts the test's own that are under way.
	testRequests int
	steps        []step
	occurrences  map[action]int
	events       map[sighting]bool
	struck       map[*point]bool
	holds        map[cache]*hold
	staleChanges map[action]int
	past         *past
	// busyUntil is when the last fault that takes time ends.
	busyUntil time.Time
}

// play is the body of the bubble.
func (r *Run) play(t *testing.T, overdue *atomic.Bool) {
	r.t = reporter{t, r}
	r.visits, r.samples = map[string]int{}, map[string][]*outcome.Sample{}
	r.occurrences, r.staleChanges = map[action]int{}, map[action]int{}
	r.events, r.struck, r.holds = map[sighting]bool{}, map[*point]bool{}, map[cache]*hold{}
	r.armed = r.trial == nil || !r.exploration.narrowed
	t.Cleanup(func() { r.failed = t.Failed() })
	defer func() {
		if cause := recover(); cause != nil {
			r.t.Errorf("the scenario has panicked: %v\n%s", cause, debug.Stack())
		}
	}()

	// Whatever is made from the time must differ among the calm runs. A day would age a snapshot's objects too much.
	shift := 24*time.Hour + time.Second
	if since := r.exploration.Since; !since.IsZero() {
		time.Sleep(time.Until(since))
		shift = time.Second
	}
	time.Sleep(time.Duration(r.variant) * shift)
	subject, scenario := r.exploration.Start(r.t, r)
	r.subject = subject
	for range 3 * r.variant { // and so must whatever is made from a resourceVersion
		r.touch(storage.Key{Resource: "namespaces", Name: "default"})
	}
	go r.giveUpWhen(t.Context(), overdue)
	scenario(t)
	r.finish()
}

// giveUpWhen stops all that keeps the clock running for a scenario that waits in vain.
func (r *Run) giveUpWhen(ctx context.Context, overdue *atomic.Bool) {
	for bubble.Sleep(ctx, time.Hour) {
		if overdue.Load() {
			for _, p := range r.subject.Processes.All() {
				p.Kill()
			}
			r.t.Errorf("the scenario does not end\n%s", r.subject.History.Summary())
			_ = r.subject.Close() // the test has failed already
			return
		}
	}
}

// A reporter is the test as its server sees it. It puts the run's faults before each failure.
type reporter struct {
	testing.TB
	run *Run
}

func (t reporter) Errorf(format string, args ...any) {
	t.Helper()
	text := fmt.Sprintf(format, args...)
	if r := t.run; r.trial != nil {
		text = strings.TrimPrefix(text, "apiservertest: ")
		line, _, _ := strings.Cut(text, "\n")
		r.finding.CompareAndSwap(nil, line)
		text = fmt.Sprintf("%v: %s", r.trial, text)
	}
	t.Error(text)
}

func (t reporter) Fatalf(format string, args ...any) {
	t.Helper()
	t.Errorf(format, args...)
	t.FailNow()
}

// Part seeds the server's UIDs and names.
func (r *Run) Part(env *part.Env) part.Part {
	if !env.Rehearsal {
		r.engine = env.Engine
		text := fmt.Sprintln(r.exploration.Seed, r.t.Name(), r.variant)
		count, _ := plays.LoadOrStore(text, new(atomic.Int64))
		*env.Source = *source.New(env.Source.Now, sha256.Sum256(fmt.Append(nil, text, count.(*atomic.Int64).Add(1))))
	}
	return part.Part{}
}

// plays counts how often this process has used each seed. A replay gets the UIDs that the
// run had, but no two runs in one process do, since a program may rightly take them for unique.
var plays sync.Map // of *atomic.Int64 by string

// Narrow drops the points so far.
func (r *Run) Narrow() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.narrowed {
		r.armed, r.narrowed, r.steps = true, true, nil
	}
}

// Spare keeps points out of what happens until resume is called.
func (r *Run) Spare() (resume func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	armed := r.armed
	r.armed = false
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.armed = armed
	}
}

// touch stores an object again as it is, as if another client had written it.
func (r *Run) touch(key storage.Key) {
	if e := r.engine.Store.Snapshot().Get(key); e != nil {
		// It fails only if somebody has been quicker, which is as good.
		_, _ = r.engine.Store.Commit(context.Background(), storage.Write{Key: key, Revision: e.Revision, Value: e.Data})
	}
}

// arrive counts an action, and returns the point that is due, if any. It needs mu.
func (r *Run) arrive(s step) *point {
	// A program's request during one of the test's may come from a webhook, whose failure would be the test's.
	if !r.armed || !s.event && r.testRequests > 0 {
		return nil
	}
	if r.trial == nil {
		s.time, s.stage = time.Now(), len(r.passed)
		r.steps = append(r.steps, s)
		return nil
	}
	s.name = r.exploration.names.Of(s.name)
	r.occurrences[s.action]++
	for _, p := range r.trial {
		if p.action == s.action && p.occurrence == r.occurrences[s.action] {
			return p
		}
	}
	return nil
}

// strike notes that a point's fault takes effect, and lasts for some time. It needs mu.
func (r *Run) strike(p *point, lasts time.Duration) {
	r.struck[p] = true
	if end := time.Now().Add(lasts); end.After(r.busyUntil) {
		r.busyUntil = end
	}
	r.subject.Faulted.Store(true)
	r.subject.History.Note(p.program, "FAULT: "+p.text)
}

// changes counts the programs' writes in a calm run that has ended.
func (r *Run) changes() (count int) {
	for _, s := range r.steps {
		if s.changed {
			count++
		}
	}
	return count
}

// strikes counts the points that have struck.
func (r *Run) strikes() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.struck)
}

// pace lets between one and two units of virtual time pass, in which all else comes to rest. How much depends on
// the action, so that actions that begin together go on in the same order in each run.
func (r *Run) pace(ctx context.Context, unit time.Duration, a action) {
	if r.paced {
		bubble.Sleep(ctx, unit+time.Duration(lot(uint64(r.variant), a.program+a.verb+a.name.Resource+a.name.Object)%uint64(unit)))
	}
}
