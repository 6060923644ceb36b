package main

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// maxWrites bounds one writer's work, however fast the server is.
const maxWrites = 20000

// writer creates, updates and deletes objects that no one else touches, and
// never uses a name or a note twice.
type writer struct {
	prefix  string
	random  *rand.Rand
	live    []string
	acked   []change
	unacked change // the write that got an error, which may or may not have happened
}

func (t *trial) writers(round, n int) []*writer {
	writers := make([]*writer, n)
	for i := range writers {
		writers[i] = &writer{prefix: fmt.Sprintf("r%d-w%d", round, i), random: t.random(round, 1000+i)}
	}
	return writers
}

// run writes for the given time, or until the first error.
func (w *writer) run(ctx context.Context, c *workload.Client, d time.Duration) error {
	defer c.Close()
	for began := time.Now(); time.Since(began) < d && len(w.acked) < maxWrites; {
		done, err := write(ctx, c, w.next())
		if err != nil {
			w.unacked = done
			return err
		}
		w.acked = append(w.acked, done)
	}
	return nil
}

// next keeps up to 10 objects alive.
func (w *writer) next() change {
	serial := fmt.Sprintf("%s-%d", w.prefix, len(w.acked))
	i := w.random.IntN(10)
	switch {
	case i >= len(w.live):
		w.live = append(w.live, serial)
		return change{added, serial, version{Note: serial}}
	case w.random.IntN(3) > 0:
		return change{modified, w.live[i], version{Note: serial}}
	default:
		name := w.live[i]
		w.live = slices.Delete(w.live, i, i+1)
		return change{Type: deleted, Name: name}
	}
}

// acknowledged returns the writers' successful writes. It checks that their
// revisions are above floor, rise for each writer and are all different.
func acknowledged(writers []*writer, floor uint64) (all []change, err error) {
	used := map[uint64]bool{}
	for _, w := range writers {
		last := floor
		for _, c := range w.acked {
			if c.Type == deleted {
				continue
			}
			if c.Revision <= last || used[c.Revision] {
				return nil, fmt.Errorf("the revision of %v is used twice or not above %d", c, last)
			}
			last, used[c.Revision] = c.Revision, true
		}
		all = append(all, w.acked...)
	}
	return all, nil
}

// reflected checks that found is before plus every acknowledged write and, at
// most, each writer's one unacknowledged write.
func reflected(before, found state, writers []*writer) error {
	want := maps.Clone(before)
	for _, w := range writers {
		for _, c := range w.acked {
			want.apply(c)
		}
		if c := w.unacked; c.Type != "" && found[c.Name].Note == c.Note {
			c.Revision = found[c.Name].Revision
			want.apply(c)
		}
	}
	return found.equal(want)
}
