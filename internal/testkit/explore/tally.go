package explore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A result is what came of one trial.
type result struct {
	trial  trial
	failed bool
	// finding is the first difference from the calm runs, if that is why it failed.
	finding string
	// notReached says why a fault did not strike.
	notReached string
}

// A tally is what an exploration has to say at its end.
type tally struct {
	found, skipped, overBudget int
	points, pairs              int // those that were tried
	failures, notReached       []result
	denied, unsteady           []string
	leak                       string
}

func (t *tally) add(r result) {
	switch {
	case r.failed:
		t.failures = append(t.failures, r)
	case r.notReached != "":
		t.notReached = append(t.notReached, r)
		return
	}
	if len(r.trial) == 1 {
		t.points++
	} else {
		t.pairs++
	}
}

func (t *tally) hasFailed(p *point) bool {
	return slices.ContainsFunc(t.failures, func(r result) bool { return len(r.trial) == 1 && r.trial[0] == p })
}

func (t *tally) summary(took time.Duration) string {
	lines := []string{fmt.Sprintf("explored %d of %d points and %d pairs in %v: %d failed", t.points, t.found, t.pairs, took.Round(time.Millisecond), len(t.failures))}
	section := func(title string, items []string) {
		if len(items) > 0 {
			lines = append(lines, title+"\n  "+strings.Join(firstOf(items, 10), "\n  "))
		}
	}
	section("denied by RBAC:", t.denied)
	section("failures:", t.findings())
	var missing []string
	if t.overBudget > 0 {
		missing = append(missing, fmt.Sprintf("%d points beyond the Plan's Points", t.overBudget))
	}
	if t.skipped > 0 {
		missing = append(missing, fmt.Sprintf("%d points that the Plan skips", t.skipped))
	}
	for _, r := range t.notReached {
		missing = append(missing, fmt.Sprintf("%v: %s", r.trial, r.notReached))
	}
	section("not reached:", missing)
	section("calm runs end with different numbers of objects, so any of these passes:", t.unsteady)
	if t.leak != "" {
		section("goroutines have outlived a run, such as:", strings.Split(t.leak, "\n"))
	}
	return strings.Join(lines, "\n")
}

// findings has a line for each way to fail, with the first trial that shows it.
func (t *tally) findings() (lines []string) {
	counts := map[string]int{}
	for _, r := range t.failures {
		counts[r.finding]++
	}
	for _, r := range t.failures {
		line := fmt.Sprintf("%v: %s", r.trial, cmp.Or(r.finding, "see its subtest"))
		switch count := counts[r.finding]; {
		case count == 1 || r.finding == "":
			lines = append(lines, line)
		case count > 1:
			lines, counts[r.finding] = append(lines, fmt.Sprintf("%s; %d more end like this", line, count-1)), 0
		}
	}
	return lines
}
