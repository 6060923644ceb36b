package apiservertest

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/internal/testkit/bubble"
	"github.com/coracle-k8s/coracle/internal/testkit/explore"
	"github.com/coracle-k8s/coracle/internal/testkit/outcome"
)

// Explore plays a scenario calmly, and then once for each point at which something can go wrong for a program that it starts
// with [Env.Run]: a crash, a lost reply, an error, a conflict, a cache that lags, a missed event, or a restart on an old cache.
//
// Each point is a subtest. It fails if the scenario does, or if the objects at a call of [Env.Settle], or at the end,
// do not become like those of the calm runs. A scenario that fails without any fault is not explored.
//
// Every run has its own synctest bubble, and its own server with the options. So the scenario must make anew all
// that it uses, and wait with Settle. Explore itself is called outside any bubble. See [Exploring] for its limits.
func Explore(t *testing.T, scenario func(t *testing.T, env *Env), options ...Option) {
	t.Helper()
	s := settingsOf(options)
	o, err := s.plan.options()
	if scenario == nil || bubble.ID() != "" {
		err = errors.New("a call of Explore needs a scenario, and must be outside synctest.Test")
	}
	if err = errors.Join(err, s.err); err != nil {
		t.Fatalf("apiservertest: %v", err)
	}
	disarmOnce()
	if s.snapshot != nil {
		o.Since = s.snapshot.Time()
	}
	o.Start = func(t testing.TB, run *explore.Run) (explore.Subject, func(*testing.T)) {
		env := Start(t, append(slices.Clip(options), Option{func(s *settings) { s.run = run }})...)
		synctest.Wait() // Otherwise chance would decide which events of the manifests' Pods a program gets.
		subject := explore.Subject{History: env.history, Processes: &env.faults.processes, Faulted: &env.faults.fired, Close: env.server.Close}
		return subject, func(t *testing.T) { scenario(t, env) }
	}
	explore.Explore(t, o)
}

// podPace is how long an exploration's Pods take to start and to stop. Pods that took no time would be through within one
// request of a program, which would then never see a rollout under way or a Pod that is terminating.
const podPace = 2 * time.Second

// A Plan says how far [Explore] goes. Every field may be left empty.
type Plan struct {
	// Points is the most that are tried, by default 500. Pairs is how many runs have two faults, by default 10. A negative Pairs means none.
	Points, Pairs int
	// Seed chooses among the points and the pairs, and gives the servers their UIDs and generated names.
	Seed uint64
	// Skip is a regular expression for the names of subtests that are left out, such as "^restart_on".
	Skip string
	// Ignore lists what may differ from the calm runs, like "configmaps", ".status.leader" or "databases .status.leader".
	Ignore []string
	// Parallel plays as many runs at once as there are cores. The programs and the scenario must then share nothing between runs.
	Parallel bool
}

// Exploring gives [Explore] a plan. [Start] ignores it.
func Exploring(p Plan) Option { return Option{func(s *settings) { s.plan = p }} }

func (p *Plan) options() (explore.Options, error) {
	o := explore.Options{Seed: p.Seed, Points: cmp.Or(p.Points, 500), Pairs: max(0, cmp.Or(p.Pairs, 10)), Parallel: p.Parallel}
	if p.Points < 0 {
		return o, errors.New("the Plan's Points may not be negative")
	}
	for _, text := range p.Ignore {
		exception, err := outcome.ParseException(text)
		if err != nil {
			return o, fmt.Errorf("the Plan's Ignore: %w", err)
		}
		o.Ignore = append(o.Ignore, exception)
	}
	if p.Skip != "" {
		var err error
		if o.Skip, err = regexp.Compile(p.Skip); err != nil {
			return o, fmt.Errorf("the Plan's Skip: %w", err)
		}
	}
	return o, nil
}

// ExploreFromHere tells [Explore] that all before it was set-up, which needs no faults. In any other test it does nothing.
func (e *Env) ExploreFromHere() {
	if e.run != nil {
		e.run.Narrow()
	}
}

// explored puts the explorer's faults, if any, behind the test's own.
func (e *Env) explored(next http.Handler) http.Handler {
	if e.run == nil {
		return next
	}
	return e.run.Wrap(next)
}

// brief reports whether a failure is one of so many in an exploration that its logs are left to a replay.
func (e *Env) brief() bool { return e.run != nil && e.run.Brief }

// placeOfCall names the line that has called a method of Env, which has called this.
func placeOfCall(method string) string {
	_, file, line, _ := runtime.Caller(2)
	return fmt.Sprintf("the %s in %s:%d", method, filepath.Base(file), line)
}
