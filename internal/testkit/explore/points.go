package explore

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/internal/testkit/outcome"
)

// An action is a request that a program makes, or an event that it is sent.
type action struct {
	program string
	// verb is a request's, or "added", "modified" or "deleted".
	verb, subresource string
	name              outcome.Name
}

func (a action) String() string {
	resource := strings.TrimSuffix(a.name.Plural()+"/"+a.subresource, "/")
	return strings.TrimSpace(a.verb + " " + resource + " " + a.name.Object)
}

// A step is an action in a calm run, with what decides the faults that suit it.
type step struct {
	action
	time time.Time
	// stage counts the checkpoints before it.
	stage int
	// event is false for a request.
	event bool
	// changed says that a request has changed something, and guarded that it names a resourceVersion.
	changed, guarded bool
}

// A fault is a way in which something can go wrong. Its value is the start of a point's description.
type fault string

const (
	crashAfter  fault = "crash after"
	crashAhead  fault = "crash before"
	lostReply   fault = "lost reply to"
	serverError fault = "error on"
	conflict    fault = "conflict on"
	oldCache    fault = "restart on the cache before"
	lagging     fault = "cache lags from"
	missed      fault = "missed event"
	crashBefore fault = "crash before event"
)

// A point is a fault at one occurrence of an action.
type point struct {
	fault fault
	action
	occurrence int
	// text is like "crash after `create jobs shop/backup-*` #1".
	text  string
	stage int
	// restartAt is the checkpoint at which the fault oldCache strikes.
	restartAt string
	// calmRuns is how many of them have the point.
	calmRuns int
}

// A trial is the points of one subtest.
type trial []*point

func (t trial) String() string {
	texts := make([]string, len(t))
	for i, p := range t {
		texts[i] = p.text
	}
	return strings.Join(texts, " and ")
}

func (t trial) name() string { return subtestName(t.String()) }

// subtestName has only characters that need no care in a shell, and none that splits a pattern of -run.
func subtestName(text string) string {
	words := strings.FieldsFunc(strings.ReplaceAll(text, "*", "x"), func(c rune) bool {
		return c != '-' && (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z')
	})
	return strings.Join(words, "_")
}

// idleRequests is how many of the reads and idle writes of one action get a point, in each stage. A reconciler repeats them without end.
const idleRequests = 3

// pointsOf returns the points that any calm run has, in the order of their first appearance.
func pointsOf(runs []*Run, names outcome.Names) (points []*point) {
	byText, programs := map[string]*point{}, map[string]bool{}
	for _, r := range runs {
		for i := range r.steps {
			r.steps[i].name, programs[r.steps[i].program] = names.Of(r.steps[i].name), true
		}
	}
	for _, r := range runs {
		type staged struct {
			action
			stage int
		}
		occurrences, idle := map[action]int{}, map[staged]int{}
		for i, s := range r.steps {
			occurrences[s.action]++
			if !s.event && !s.changed {
				idle[staged{s.action, s.stage}]++
				if idle[staged{s.action, s.stage}] > idleRequests {
					continue
				}
			}
			for _, f := range faultsFor(r.steps[:i], s, r.steps[i+1:]) {
				text := fmt.Sprintf("%s `%s` #%d", f, s.action, occurrences[s.action])
				if len(programs) > 1 {
					text += " in " + s.program
				}
				if byText[text] == nil {
					byText[text] = &point{fault: f, action: s.action, occurrence: occurrences[s.action], text: text, stage: s.stage}
					if f == oldCache {
						byText[text].restartAt = r.riskiestRestart(s, names)
					}
					points = append(points, byText[text])
				}
				byText[text].calmRuns++
			}
		}
	}
	return points
}

func faultsFor(earlier []step, s step, later []step) []fault {
	if !s.event {
		return requestFaults(s)
	}
	faults := []fault{lagging}
	if s.verb == "deleted" || overtaken(s, later) { // otherwise the list that follows shows the same as the event
		faults = append(faults, missed)
	}
	// While the program is at work, a crash after its last write misses the event too.
	const pause = 100 * time.Millisecond
	if s.verb == "deleted" || len(earlier) == 0 || s.time.Sub(earlier[len(earlier)-1].time) > pause {
		faults = append(faults, crashBefore)
	}
	return faults
}

func requestFaults(s step) []fault {
	if !s.changed {
		return []fault{serverError}
	}
	faults := []fault{crashAfter, lostReply, serverError}
	// Such a write may record what the program has just done outside the cluster, which no crash after an earlier write comes between.
	if s.verb == "update" || s.verb == "patch" {
		faults = append(faults, crashAhead)
	}
	if s.guarded { // the server would refuse this write if it came from an old cache
		return append(faults, conflict)
	}
	return append(faults, oldCache)
}

// overtaken reports whether an event's object changes again while a cache can lag.
func overtaken(s step, later []step) bool {
	for _, next := range later {
		if next.time.Sub(s.time) > lag {
			break
		}
		if next.event && next.program == s.program && next.name == s.name {
			return true
		}
	}
	return false
}

// riskiestRestart returns the last checkpoint at which repeating a write can do harm: one where its object exists, unless it makes that.
func (r *Run) riskiestRestart(s step, names outcome.Names) string {
	for _, checkpoint := range slices.Backward(r.passed[s.stage:]) {
		if s.verb != "create" && r.samples[checkpoint][0].Has(s.name, names) {
			return checkpoint
		}
	}
	return theEnd
}

// lot is a number that a seed gives to a text. A choice by lots stays the same when other candidates come or go, so it can be replayed.
func lot(seed uint64, text string) uint64 {
	sum := sha256.Sum256(fmt.Append(nil, seed, " ", text))
	return binary.BigEndian.Uint64(sum[:])
}

// choose returns at most n points, in their order. It prefers the first occurrences of each action.
func choose(points []*point, n int, seed uint64) []*point {
	if len(points) <= n {
		return points
	}
	lots := map[*point]uint64{}
	for _, p := range points {
		lots[p] = lot(seed, p.text) / 1024 * uint64(min(p.occurrence, 1024))
	}
	limit := slices.Sorted(maps.Values(lots))[n]
	return slices.DeleteFunc(slices.Clone(points), func(p *point) bool { return lots[p] >= limit })
}

// pairsOf returns at most n pairs of points. The two are of one stage, so that the second may strike before the first is mended.
func pairsOf(points []*point, n int, seed uint64) []trial {
	type candidate struct {
		trial
		lot uint64
	}
	points = slices.DeleteFunc(slices.Clone(points), func(p *point) bool { return p.calmRuns < calmRuns || p.fault == oldCache })
	slices.SortFunc(points, func(a, b *point) int { return cmp.Compare(a.text, b.text) })
	var candidates []candidate
	for i, a := range points {
		for _, b := range points[i+1:] {
			if a.stage == b.stage && (a.action != b.action || a.occurrence != b.occurrence) {
				candidates = append(candidates, candidate{trial{a, b}, lot(seed, a.text+b.text)})
			}
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.lot, b.lot) })
	var pairs []trial
	for _, c := range candidates[:min(n, len(candidates))] {
		pairs = append(pairs, c.trial)
	}
	return pairs
}
