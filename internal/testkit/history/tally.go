package history

import (
	"fmt"
	"time"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// limits say when a tally finds a loop. Both rise for a controller that has much to do: see Log.exceeds.
type limits struct {
	// repeats is how many changes in a row may go to objects that are hot.
	repeats int
	// each is how often one object may change, and how many may be made for one owner, even while new things happen.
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

// A tally counts changes. Its zero value is empty.
type tally struct {
	counts  map[subject]count
	repeats int
	// start and inputs are the state and the guard's inputs at the first change. last is the time of the latest.
	start  *store.Snapshot
	inputs int
	last   time.Time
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
		*t = tally{counts: map[subject]count{}, start: l.engine.Store.Snapshot(), inputs: l.guard.inputs}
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
	if l.exceeds(t.repeats, most.repeats, t) || l.exceeds(c.heat, most.each, t) {
		return l.describeLoop(r.Key, c.total)
	}
	if r.Before == nil {
		siblings := subject{Key: storage.Key{Resource: r.Key.Resource, Namespace: r.Key.Namespace}}
		if owners := r.After.Owners(); len(owners) > 0 {
			siblings.owner = owners[0].UID
		}
		if made := t.raise(siblings, r.Time, cools); l.exceeds(made.heat, most.each, t) {
			return fmt.Errorf("%s has made %d %s, and goes on", printable(r.Author), made.total, printable(r.family()))
		}
	}
	return nil
}

// exceeds reports whether a count has reached a limit, and is more than the controllers had cause for when a tally began.
// They may write a few times for each object that is watched, and for each change that they have yet to answer.
func (l *Log) exceeds(n, limit int, t *tally) bool {
	const perCause = 4
	if n < limit {
		return false
	}
	causes := t.inputs
	for resource := range l.watched() {
		causes += t.start.Count(resource)
	}
	return n >= perCause*causes
}
