package etcd

import (
	"context"
	"errors"
	"fmt"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/coracle-k8s/coracle/storage"
)

// readTimeout bounds a consistent read, as on the reference.
const readTimeout = 3 * time.Second

// Sync asks etcd for its revision, and waits for the watch to reach it.
func (b *backend) Sync(ctx context.Context) error {
	before, err := b.start()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	if err := b.space.Connect(ctx); err != nil {
		return b.failure(storage.ErrUnavailable, err)
	}
	header, revision, err := b.space.ReadHeader(ctx)
	if err != nil {
		return b.failure(storage.ErrUnavailable, err)
	}
	if err := b.catchUp(ctx, before, revision, header != before.header || revision < before.revision); err != nil {
		return b.failure(storage.ErrUnavailable, err)
	}
	return nil
}

// catchUp waits until the Follower has reached one of etcd's revisions. If the caller has seen that etcd's
// data was replaced since start, it also has the objects loaded again. The watch may not notice that
// by itself, because etcd sends nothing to a watch whose revision lies in the future.
func (b *backend) catchUp(ctx context.Context, start *position, revision int64, replaced bool) error {
	if replaced {
		start.abandon()
	}
	return b.await(ctx, func(at *position) bool { return at.revision >= revision && (!replaced || at.epoch != start.epoch) })
}

// start returns the position at which a request begins.
func (b *backend) start() (*position, error) {
	at := b.position.Load()
	switch {
	case b.life.Err() != nil:
		return nil, storage.ErrClosed
	case at == nil:
		return nil, errors.New("etcd: the backend was used before Follow")
	}
	return at, nil
}

// await waits for a position. A write outside the prefix brings no event, so await asks etcd to report
// the watch's progress. It repeats the request, because etcd ignores one while the watch is behind.
func (b *backend) await(ctx context.Context, reached func(*position) bool) error {
	delay := time.Millisecond
	timer := time.NewTimer(delay)
	defer timer.Stop()
	for at := b.position.Load(); !reached(at); at = b.position.Load() {
		select {
		case <-at.passed:
		case <-timer.C:
			_ = b.space.RequestProgress(clientv3.WithRequireLeader(ctx)) // the next one may get through
			delay = min(4*delay, retryDelay)
			timer.Reset(delay)
		case <-ctx.Done():
			return fmt.Errorf("the watch has not caught up: %w", ctx.Err())
		case <-b.life.Done():
			return storage.ErrClosed
		}
	}
	return nil
}
