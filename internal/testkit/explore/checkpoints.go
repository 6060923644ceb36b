package explore

import (
	"fmt"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/internal/testkit/outcome"
)

// theEnd is the checkpoint that follows the scenario.
const theEnd = "the end of the scenario"

const (
	// afterglow is the time that passes before theEnd, for controllers that poll.
	afterglow = 35 * time.Second
	// A run that differs from the calm ones gets firstWait to catch up, and twice as long each time after that, up to lastWait.
	// Together that is 21 minutes, which outlasts the longest back-off of a work queue.
	firstWait, lastWait = 5 * time.Second, 640 * time.Second
)

// A mismatch is a state that has not become like the calm runs'.
type mismatch struct {
	checkpoint string
	// samples are those that were taken while waiting.
	samples  []*outcome.Sample
	replayed bool
	lines    []string
	// history is the summary of a run that ends here without failing yet.
	history string
}

// Settle waits until all is quiet and every fault has run its course. That makes a checkpoint, which is named after
// a place in the scenario. A calm run takes a sample there, and any other must come to the same state.
func (r *Run) Settle(place string) {
	r.t.Helper()
	checkpoint := place
	if r.visits[place]++; r.visits[place] > 1 {
		checkpoint = fmt.Sprintf("%s (call %d)", place, r.visits[place])
	}
	r.settle()
	if r.trial == nil {
		r.record(checkpoint)
	} else {
		restarted, err := r.restartInThePast(checkpoint)
		r.must(err)
		if restarted {
			r.settle()
		}
		r.compare(checkpoint)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.passed = append(r.passed, checkpoint)
}

func (r *Run) finish() {
	r.t.Helper()
	r.settle()
	time.Sleep(afterglow)
	r.Settle(theEnd)
	r.ended = true
	r.Spare() // for good
	if r.trial == nil {
		r.denials = r.findDenials()
	}
}

func (r *Run) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("apiservertest: %v", err)
	}
}

func (r *Run) settle() {
	r.t.Helper()
	for strikes := -1; strikes != r.strikes(); {
		r.mu.Lock()
		wait := time.Until(r.busyUntil)
		strikes = len(r.struck)
		r.mu.Unlock()
		time.Sleep(wait)
		r.must(r.subject.Processes.AwaitRecovery())
		if err := r.subject.History.Settle(0); err != nil {
			r.must(fmt.Errorf("the cluster does not settle: %w", err))
		}
	}
	if r.t.Failed() {
		r.t.FailNow() // what follows a panic or a broken invariant would only hide it
	}
}

func (r *Run) sample() *outcome.Sample {
	records, _ := r.subject.History.Records()
	return outcome.NewSample(r.engine.Store.Snapshot(), records)
}

// linger calls a function now, and whenever more time has passed, until it returns true.
func (r *Run) linger(done func() bool) bool {
	r.t.Helper()
	for wait := firstWait; !done(); wait *= 2 {
		if wait > lastWait {
			return false
		}
		time.Sleep(wait)
		r.settle()
	}
	return true
}

func (r *Run) record(checkpoint string) {
	r.t.Helper()
	stops := checkpoint == r.stopAt
	r.linger(func() bool {
		r.samples[checkpoint] = append(r.samples[checkpoint], r.sample())
		return !stops || !r.lingers
	})
	if !stops {
		return
	}
	if r.lingers {
		for _, p := range r.subject.Processes.All() {
			if p.Running() {
				p.Kill()
				r.must(p.Start())
			}
		}
		r.settle()
		r.restarted = r.sample()
	}
	r.ended = true
	r.t.SkipNow()
}

func (r *Run) compare(checkpoint string) {
	r.t.Helper()
	baseline, widened := r.exploration.baseline(checkpoint)
	if baseline == nil || r.strikes() == 0 {
		return
	}
	m := &mismatch{checkpoint: checkpoint, replayed: r.trial[0].fault == oldCache}
	alike := r.linger(func() bool {
		m.samples = append(m.samples, r.sample())
		m.lines = baseline.Compare(m.samples[len(m.samples)-1], m.replayed)
		return m.lines == nil
	})
	if alike {
		return
	}
	r.mismatch = m
	if !widened {
		m.history = r.subject.History.Summary()
		r.t.SkipNow() // the exploration first makes sure that calm runs never end like this
	}
	r.t.Fatalf("%v", m)
}

// standsAgainst compares the samples again, with a baseline that knows more.
func (m *mismatch) standsAgainst(b *outcome.Baseline) bool {
	for _, s := range m.samples {
		if m.lines = b.Compare(s, m.replayed); m.lines == nil {
			return false
		}
	}
	return true
}

func (m *mismatch) String() string {
	return fmt.Sprintf("%s\nThat is at %s, and 21 minutes did not mend it.", strings.Join(firstOf(m.lines, 8), "\n"), m.checkpoint)
}

// firstOf returns at most n lines, and one that counts the others.
func firstOf(lines []string, n int) []string {
	if len(lines) <= n+1 {
		return lines
	}
	return append(lines[:n:n], fmt.Sprintf("and %d more", len(lines)-n))
}
