// Package explore plays a scenario calmly, and then once for each point at which something can go wrong.
//
// Each run has a server and a synctest bubble of its own. A few calm runs give the points, which are the programs'
// requests and events, and a baseline for each checkpoint, which is a call of Settle. A run with a fault must come to the
// baseline's state at each checkpoint. Before the first one at a checkpoint fails, more calm runs widen that baseline.
package explore

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/internal/testkit/bubble"
	"github.com/coracle-k8s/coracle/internal/testkit/outcome"
)

const (
	// calmRuns are made at first, and widerRuns more for a checkpoint at which a run differs.
	calmRuns, widerRuns = 4, 6
	// attempts is how often a trial is played in the hope of reaching its points.
	attempts = 2
	// fullReports is how many failures are shown with their history.
	fullReports = 3
	// calmLimit is the real time that a calm run may take. Other runs get a multiple of what those took.
	calmLimit = 2 * time.Minute

	// ballast is how many more bytes of garbage there may be between two collections.
	ballast = 128 << 20

	outOfTime = "go test's -timeout was near"
)

// Options describe an exploration.
type Options struct {
	// Start starts a run's server, and returns the scenario to play on it.
	Start func(testing.TB, *Run) (Subject, func(*testing.T))
	// Since is the time of the snapshot that the servers start from, if any.
	Since time.Time

	Seed          uint64
	Points, Pairs int
	Skip          *regexp.Regexp // may be nil
	Ignore        []outcome.Exception
	Parallel      bool
}

type exploration struct {
	Options
	// These are set by the calm runs.
	names    outcome.Names
	narrowed bool
	limit    time.Duration

	unpaced  atomic.Bool
	widening sync.Mutex // is held while a baseline is widened, and never in a bubble

	mu          sync.Mutex // guards the fields below
	checkpoints map[string]*checkpoint
	tally       tally
}

type checkpoint struct {
	calm     outcome.Calm
	baseline *outcome.Baseline
	widened  bool
}

// Explore runs a subtest for each point, and for some pairs of them.
func Explore(t *testing.T, o Options) {
	t.Helper()
	// Runs leave much garbage and keep little, so the collector would take a fifth of the time. It
	// runs less often beside a large array, whose own pages are never touched. GOGC stays the program's.
	defer runtime.KeepAlive(make([]byte, ballast))
	began := time.Now()
	x := &exploration{Options: o, limit: calmLimit, checkpoints: map[string]*checkpoint{}}
	points := x.playCalmly(t)
	x.limit = 30*time.Second + 20*time.Since(began)
	x.tally.found = len(points)
	if o.Skip != nil {
		points = slices.DeleteFunc(points, func(p *point) bool { return o.Skip.MatchString(trial{p}.name()) })
	}
	x.tally.skipped = x.tally.found - len(points)
	chosen := choose(points, o.Points, o.Seed)
	x.tally.overBudget = len(points) - len(chosen)

	var singles []trial
	for _, p := range chosen {
		singles = append(singles, trial{p})
	}
	x.tryAll(t, singles)
	x.tryAll(t, pairsOf(chosen, o.Pairs, o.Seed))
	t.Log(x.tally.summary(time.Since(began)))
	if slices.ContainsFunc(x.tally.notReached, func(r result) bool { return r.notReached == outOfTime }) {
		t.Error("the exploration is incomplete: raise -timeout, or lower the Plan's Points")
	}
	if tried := x.tally.points + x.tally.pairs + len(x.tally.notReached); tried == 0 && len(chosen) > 0 && !t.Failed() {
		t.Skip("go test's -run or -skip has left no point. The points of a changed program or scenario can have other names")
	}
}

// playCalmly learns the names and the baselines, and returns the points. It ends the test if there is nothing to explore.
func (x *exploration) playCalmly(t *testing.T) []*point {
	t.Helper()
	var runs []*Run
	var used [][]outcome.Name
	for variant := range calmRuns {
		r := x.play(t, func() *Run { return &Run{variant: variant} })
		switch {
		case r.failed && variant == 0:
			t.Fatal("the scenario fails without any fault, so it was not explored")
		case r.failed:
			t.Fatalf("the scenario passed once and then failed, without any fault, so it was not explored. "+
				"It may depend on chance, on the date, or on package-level state that calm run %d has left behind", variant)
		case !r.ended:
			t.Skip("the scenario has skipped itself")
		}
		names := r.samples[theEnd][0].Names()
		for _, s := range r.steps {
			names = append(names, s.name)
		}
		runs, used, x.narrowed = append(runs, r), append(used, names), r.narrowed
	}
	if first := runs[0].changes(); !slices.ContainsFunc(runs[1:], func(r *Run) bool { return 2*r.changes() >= first }) {
		t.Fatalf("the programs made %d changes in the first calm run and %d in the second, so the scenario was not explored. "+
			"They may remember the first in package-level state, which a real restart would clear", first, runs[1].changes())
	}
	x.names = outcome.LearnNames(used)
	for _, name := range runs[0].passed {
		c := &checkpoint{}
		for _, r := range runs {
			if r.samples[name] != nil {
				c.calm.Runs = append(c.calm.Runs, r.samples[name])
			}
		}
		if len(c.calm.Runs) == calmRuns {
			c.baseline, x.checkpoints[name] = outcome.NewBaseline(c.calm, x.names, x.Ignore), c
		}
	}
	x.tally.unsteady = x.checkpoints[theEnd].baseline.Unsteady()
	x.reportDenials(t, runs[0].denials)
	points := pointsOf(runs, x.names)
	if len(points) == 0 {
		t.Fatal("there is nothing to explore: no program that was started with Env.Run has made a request or got an event")
	}
	return points
}

// play plays a new run. One that is stuck fails the test.
func (x *exploration) play(t *testing.T, newRun func() *Run) *Run {
	t.Helper()
	r := newRun()
	r.exploration, r.paced = x, !x.unpaced.Load()
	ending := bubble.Run(t, x.limit, r.play)
	switch {
	case ending.Stuck != nil && ending.Stuck.OnMutex && r.paced:
		x.unpaced.Store(true) // the holder may be making a request, which then must not wait for the clock
		return x.play(t, newRun)
	case ending.Stuck != nil:
		t.Error(ending.Stuck)
		return &Run{failed: true}
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.tally.leak = cmp.Or(x.tally.leak, ending.Leak)
	return r
}

// baseline returns nil for a checkpoint that not every calm run has.
func (x *exploration) baseline(name string) (_ *outcome.Baseline, widened bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if c := x.checkpoints[name]; c != nil {
		return c.baseline, c.widened
	}
	return nil, false
}

// widen adds more calm runs to a checkpoint's baseline, unless that has been done, and returns it.
func (x *exploration) widen(t *testing.T, name string) *outcome.Baseline {
	t.Helper()
	x.widening.Lock()
	defer x.widening.Unlock()
	if baseline, widened := x.baseline(name); widened {
		return baseline
	}
	c := x.checkpoints[name]
	for i := range widerRuns {
		r := x.play(t, func() *Run { return &Run{variant: calmRuns + i, stopAt: name, lingers: i == 0} })
		if r.failed {
			t.Error("that failure was in a further calm run, without any fault")
			break
		}
		if r.samples[name] != nil {
			c.calm.Runs, c.calm.Restarted = append(c.calm.Runs, r.samples[name]), cmp.Or(c.calm.Restarted, r.restarted)
		}
	}
	baseline := outcome.NewBaseline(c.calm, x.names, x.Ignore)
	x.mu.Lock()
	defer x.mu.Unlock()
	c.baseline, c.widened = baseline, true
	return baseline
}

func (x *exploration) tryAll(t *testing.T, trials []trial) {
	t.Helper()
	workers := 1
	if x.Parallel {
		workers = runtime.GOMAXPROCS(0)
	}
	var next atomic.Int64
	var wg sync.WaitGroup
	for range workers {
		wg.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(trials); i = int(next.Add(1)) - 1 {
				t.Run(trials[i].name(), func(t *testing.T) { x.try(t, trials[i]) })
			}
		})
	}
	wg.Wait()
}

// try is the subtest of one trial.
func (x *exploration) try(t *testing.T, points trial) {
	x.mu.Lock()
	brief, known := len(x.tally.failures) >= fullReports, slices.ContainsFunc(points, x.tally.hasFailed)
	x.mu.Unlock()
	result := result{trial: points}
	defer func() {
		x.mu.Lock()
		defer x.mu.Unlock()
		result.failed = t.Failed()
		x.tally.add(result)
	}()
	if known {
		result.notReached = "one of the two fails alone"
	} else if deadline, ok := t.Deadline(); ok && time.Until(deadline) < 10*time.Second {
		result.notReached = outOfTime
	} else {
		x.judge(t, &result, func() *Run { return &Run{trial: points, Brief: brief} })
	}
	switch {
	case t.Failed():
		if slices.ContainsFunc(points, func(p *point) bool { return p.fault == oldCache }) {
			t.Log("In a cluster, this takes a standby that becomes the leader while its cache lags, or informers that start with a list at resourceVersion 0.")
		}
		t.Logf("To replay %v:\ngo test -run %s", points, replayPattern(t.Name()))
	case result.notReached != "":
		t.Skip("not reached: " + result.notReached)
	}
}

// judge plays a trial until its points have struck and its end is beyond doubt.
func (x *exploration) judge(t *testing.T, result *result, newRun func() *Run) {
	var earlier *mismatch
	for misses := 0; misses < attempts; {
		r := x.play(t, newRun)
		switch {
		case r.failed:
			result.finding, _ = r.finding.Load().(string)
			if r.trial != nil && r.strikes() == 0 {
				t.Log("The fault had not struck yet, so the scenario can fail without one.")
			}
			return
		case r.mismatch != nil:
			// The next run fails at that checkpoint, with its history, or goes on past it.
			if r.mismatch.standsAgainst(x.widen(t, r.mismatch.checkpoint)) {
				earlier = r.mismatch
			}
		case earlier != nil:
			result.finding = earlier.lines[0]
			t.Errorf("%v: %v\nA second run passed, so this depends on the order in which goroutines run.", result.trial, earlier)
			if !r.Brief {
				t.Log("In the first run, " + earlier.history)
			}
			return
		case r.strikes() == len(r.trial):
			return
		default:
			misses++
		}
	}
	result.notReached = "the run went another way"
}

// replayPattern returns the value of -run for one test, quoted for a shell.
func replayPattern(name string) string {
	levels := strings.Split(name, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return fmt.Sprintf("'%s'", strings.ReplaceAll(strings.Join(levels, "/"), "'", `'\''`))
}
