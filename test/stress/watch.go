package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/workload"
)

const churnTime = 2 * time.Second

// watch has informers reconnect at random and pagers list while writers churn.
// One unbroken watch, itself checked against the writers, is the history that
// every list and every other watch must agree with.
func (t *trial) watch(ctx context.Context) (string, error) {
	var total tally
	for round := range t.rounds {
		if err := t.watchRound(ctx, round, &total); err != nil {
			return "", fmt.Errorf("round %d: %w", round+1, err)
		}
	}
	return fmt.Sprintf("%d writes; %d events over %d connections and %d paginated lists match the history",
		total.writes, total.events, total.connections, total.paginated), nil
}

type tally struct{ writes, events, connections, paginated int }

func (t *trial) watchRound(ctx context.Context, round int, total *tally) error {
	before, err := list(ctx, t.admin, 0)
	if err != nil {
		return err
	}
	history, writers, informers, pagers := stream{start: before}, t.writers(round, 4), make([]informer, 6), make([][]snapshot, 2)
	end := fmt.Sprintf("end-%d", round)
	churn, cancel := context.WithTimeout(ctx, churnTime+30*time.Second)
	defer cancel()
	err = workload.Together(churn,
		func(ctx context.Context) error {
			c := t.client()
			defer c.Close()
			return history.follow(ctx, c, end)
		},
		func(ctx context.Context) error {
			return workload.Parallel(ctx, len(informers), func(ctx context.Context, i int) error {
				return informers[i].run(ctx, t.client(), t.random(round, i), end)
			})
		},
		func(ctx context.Context) error {
			err := workload.Parallel(ctx, len(writers)+len(pagers), func(ctx context.Context, i int) (err error) {
				if i >= len(pagers) {
					return writers[i-len(pagers)].run(ctx, t.client(), churnTime)
				}
				pagers[i], err = paginate(ctx, t.client(), t.random(round, 100+i))
				return err
			})
			if err != nil {
				return err
			}
			// The last write tells every watcher that it has seen all.
			last, err := write(ctx, t.admin, change{Type: added, Name: end})
			writers[0].acked = append(writers[0].acked, last)
			return err
		})
	if err != nil {
		return err
	}

	final, err := list(ctx, t.admin, 0)
	if err != nil {
		return err
	}
	acked, err := acknowledged(writers, before.revision)
	if err = cmp.Or(err, reflected(before.objects, final.objects, writers), history.covers(acked), history.endsAt(final.objects)); err != nil {
		return err
	}
	if len(history.events) != len(acked) {
		return fmt.Errorf("%d writes gave %d events", len(acked), len(history.events))
	}
	total.writes += len(acked)
	for _, in := range informers {
		if err := in.verify(history, final.objects, total); err != nil {
			return fmt.Errorf("an informer: %w", err)
		}
	}
	for _, s := range slices.Concat(pagers...) {
		if err := agrees(stream{start: s}, history); err != nil {
			return fmt.Errorf("paginated: %w", err)
		}
		total.paginated++
	}
	return nil
}

// agrees checks that s starts from the history's state at its revision and skips nothing.
func agrees(s, history stream) error {
	want, rest := history.at(s.start.revision)
	if err := s.start.objects.equal(want); err != nil {
		return fmt.Errorf("in the list at revision %d, %w", s.start.revision, err)
	}
	return startsWith(rest, s.events)
}

// informer is a list+watch client, with one stream for each time it listed.
type informer struct {
	streams     []stream
	connections int
}

// run drops its watch after random times, then resumes or sometimes lists
// again, until it knows of the object named end.
func (in *informer) run(ctx context.Context, c *workload.Client, random *rand.Rand, end string) error {
	defer c.Close()
	for relist := true; in.connections < 5000; in.connections++ {
		if relist {
			start, err := list(ctx, c, 0)
			in.streams = append(in.streams, stream{start: start})
			if _, ended := start.objects[end]; err != nil || ended {
				return err
			}
		}
		brief, cancel := context.WithTimeout(ctx, between(random, 5*time.Millisecond, 400*time.Millisecond))
		err := in.streams[len(in.streams)-1].follow(brief, c, end)
		cancel()
		gone := workload.Code(err) == http.StatusGone
		if !gone && (!errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil) {
			return err
		}
		relist = gone || random.IntN(5) == 0
		if random.IntN(2) == 0 {
			c.Close()
		}
	}
	return errors.New("an informer never saw the last write")
}

func (in informer) verify(history stream, final state, total *tally) error {
	total.connections += in.connections
	for _, s := range in.streams {
		if err := agrees(s, history); err != nil {
			return err
		}
		total.events += len(s.events)
	}
	return in.streams[len(in.streams)-1].endsAt(final)
}

// paginate lists in small pages for as long as the writers run.
func paginate(ctx context.Context, c *workload.Client, random *rand.Rand) (lists []snapshot, err error) {
	defer c.Close()
	for began := time.Now(); time.Since(began) < churnTime && len(lists) < 200; {
		s, err := list(ctx, c, 2+random.IntN(15))
		if err = cmp.Or(err, workload.Sleep(ctx, 10*time.Millisecond)); err != nil {
			return nil, err
		}
		lists = append(lists, s)
	}
	return lists, nil
}
