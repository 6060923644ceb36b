package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// One burst writes 32 MiB. A server may keep its recent history in memory, as
// the reference does, but not a backlog for each stalled watcher (1.6 GiB).
const (
	burstWriters, burstWrites, burstBytes = 4, 256, 32 << 10

	stalledWatchers = 50
	maxGrowthMiB    = 512
	minPace         = 0.5 // of the throughput without stalled watchers
)

// slowWatcher compares a burst of large writes with and without watchers that never read.
func (t *trial) slowWatcher(ctx context.Context) (string, error) {
	for i := range burstWriters {
		if _, err := write(ctx, t.admin, change{Type: added, Name: fmt.Sprintf("large-%d", i)}); err != nil {
			return "", err
		}
	}
	alone, err := t.burst(ctx, "alone")
	if err != nil {
		return "", err
	}
	before, err := workload.RSS(t.server.PIDs())
	if err != nil {
		return "", err
	}
	now, err := list(ctx, t.admin, 0)
	if err != nil {
		return "", err
	}
	for i := range stalledWatchers {
		stall := []func(context.Context, uint64) (io.Closer, error){t.stallStream, t.stallSocket}[i%2]
		watcher, err := stall(ctx, now.revision)
		if err != nil {
			return "", err
		}
		defer watcher.Close()
	}
	stalled, err := t.burst(ctx, "stalled")
	if err != nil {
		return "", err
	}
	peak, err := workload.PeakRSS(t.server.PIDs())
	if err != nil {
		return "", err
	}
	pace := alone.Seconds() / stalled.Seconds()
	figure := fmt.Sprintf("with %d stalled watchers, throughput is %.0f%% (at least %.0f%%) and RSS grew %.0f MiB (at most %d)",
		stalledWatchers, 100*pace, 100*minPace, peak-before, maxGrowthMiB)
	// A fast server may take a moment to give up on the stalled watchers.
	if pace < minPace && stalled-alone > time.Second || peak-before > maxGrowthMiB {
		return "", errors.New(figure)
	}
	return figure, nil
}

// burst times the writes until a healthy watcher has received them all.
func (t *trial) burst(ctx context.Context, name string) (time.Duration, error) {
	start, err := list(ctx, t.admin, 0)
	if err != nil {
		return 0, err
	}
	healthy, padding, began := stream{start: start}, strings.Repeat("x", burstBytes), time.Now()
	err = workload.Together(ctx,
		func(ctx context.Context) error {
			c := t.client()
			defer c.Close()
			return healthy.follow(ctx, c, name)
		},
		func(ctx context.Context) error {
			err := workload.Parallel(ctx, burstWriters, func(ctx context.Context, id int) (err error) {
				c := t.client()
				defer c.Close()
				for i := 0; i < burstWrites && err == nil; i++ {
					patch := fmt.Appendf(nil, `{"spec":{"settings":{"padding":"%s-%d-%s"}}}`, name, i, padding)
					_, err = c.Do(ctx, workload.Patch(path(fmt.Sprintf("large-%d", id)), patch), http.StatusOK)
				}
				return err
			})
			if err == nil {
				_, err = write(ctx, t.admin, change{Type: added, Name: name})
			}
			return err
		})
	if want := burstWriters*burstWrites + 1; err == nil && len(healthy.events) != want {
		err = fmt.Errorf("a healthy watcher got %d of %d events", len(healthy.events), want)
	}
	return time.Since(began), err
}

// stallStream opens an HTTP/2 watch that stops at its flow-control window.
func (t *trial) stallStream(ctx context.Context, from uint64) (io.Closer, error) {
	c := t.client()
	c.Transport.HTTP2 = &http.HTTP2Config{MaxReceiveBufferPerStream: 64 << 10}
	return accepted(c.Open(ctx, workload.WatchRequest(workload.Widgets, from)))
}

// stallSocket opens an HTTP/1.1 watch that stops once the TCP buffers are full.
func (t *trial) stallSocket(ctx context.Context, from uint64) (io.Closer, error) {
	c := t.client()
	c.Transport.ForceAttemptHTTP2 = false
	return accepted(c.Open(ctx, workload.WatchRequest(workload.Widgets, from)))
}

func accepted(resp *http.Response, err error) (io.Closer, error) {
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		resp.Body.Close()
		return nil, fmt.Errorf("a watch got %s", resp.Status)
	}
	return resp.Body, nil
}
