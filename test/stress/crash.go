package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// crash kills the server under writers and a watcher, once per round on the
// same data, and checks what it has after each restart.
func (t *trial) crash(ctx context.Context) (string, error) {
	var writes, resumed int
	for round := range t.rounds {
		n, continued, err := t.crashRound(ctx, round)
		if err != nil {
			return "", fmt.Errorf("round %d: %w", round+1, err)
		}
		writes += n
		if continued {
			resumed++
		}
	}
	if writes == 0 {
		return "", errors.New("no write was acknowledged")
	}
	return fmt.Sprintf("%d acknowledged writes survived %d kills; old watches: %d resumed, %d answered 410",
		writes, t.rounds, resumed, t.rounds-resumed), nil
}

func (t *trial) crashRound(ctx context.Context, round int) (writes int, resumed bool, err error) {
	before, err := list(ctx, t.admin, 0)
	if err != nil {
		return 0, false, err
	}
	random, writers, seen := t.random(round, 0), t.writers(round, 8), stream{start: before}
	if err := t.killUnderLoad(ctx, between(random, 200*time.Millisecond, 1500*time.Millisecond), writers, &seen); err != nil {
		return 0, false, err
	}
	acked, err := acknowledged(writers, before.revision)
	if err == nil {
		err = seen.covers(acked)
	}
	if err != nil {
		return 0, false, fmt.Errorf("before the kill: %w", err)
	}

	t.admin.Close()
	if err := t.server.Restart(); err != nil {
		return 0, false, err
	}
	after, err := awaitList(ctx, t.admin)
	if err == nil {
		err = reflected(before.objects, after.objects, writers)
	}
	if err != nil {
		return 0, false, fmt.Errorf("after the restart: %w", err)
	}
	highest := seen.last()
	for _, c := range acked {
		highest = max(highest, c.Revision)
	}
	end, err := write(ctx, t.admin, change{Type: added, Name: fmt.Sprintf("end-%d", round)})
	if err != nil {
		return 0, false, err
	}
	if after.revision < highest || end.Revision <= after.revision {
		return 0, false, fmt.Errorf("revision %d was seen before the kill; after it, a list is at %d and a write gets %d",
			highest, after.revision, end.Revision)
	}
	after.objects.apply(end)
	resumed, err = t.resume(ctx, seen, random.IntN(len(seen.events)+1), end.Name, acked, after.objects)
	if err != nil {
		return 0, false, fmt.Errorf("a watch resumed after the restart: %w", err)
	}
	return len(acked), resumed, nil
}

// killUnderLoad excuses only the errors that come once the kill has begun.
func (t *trial) killUnderLoad(ctx context.Context, delay time.Duration, writers []*writer, seen *stream) error {
	var killed atomic.Bool
	excuse := func(err error) error {
		if killed.Load() && !errors.Is(err, errWrongEvent) {
			return nil
		}
		return err
	}
	return workload.Together(ctx,
		func(ctx context.Context) error {
			return workload.Parallel(ctx, len(writers), func(ctx context.Context, i int) error {
				return excuse(writers[i].run(ctx, t.client(), time.Minute))
			})
		},
		func(ctx context.Context) error { return excuse(seen.follow(ctx, t.client(), "")) },
		func(ctx context.Context) error {
			err := workload.Sleep(ctx, delay)
			killed.Store(true)
			t.server.Kill()
			return err
		})
}

// resume watches on from the first keep events of seen. It must be refused
// with 410, or repeat the other events and go on to the final state.
func (t *trial) resume(ctx context.Context, seen stream, keep int, end string, acked []change, final state) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	again := stream{seen.start, slices.Clone(seen.events[:keep])}
	err := again.follow(ctx, t.admin, end)
	switch {
	case workload.Code(err) == http.StatusGone && len(again.events) == keep:
		return false, nil
	case err != nil:
		return false, err
	}
	if err := startsWith(again.events, seen.events); err != nil {
		return false, err
	}
	return true, cmp.Or(again.covers(acked), again.endsAt(final))
}
