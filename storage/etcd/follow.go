package etcd

import (
	"context"
	"errors"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/coracle-k8s/coracle/internal/state/etcdspace"
	"github.com/coracle-k8s/coracle/storage"
)

// retryDelay is the pause after a watch or a load that failed.
const retryDelay = 100 * time.Millisecond

// A position is how far the Follower has come. It is immutable.
type position struct {
	*epoch
	revision int64          // etcd's, without the offset
	newest   storage.Record // the object written last, by which etcd's history is recognized; zero if there is none
	passed   chan struct{}  // closed when there is a later position
}

// An epoch lasts from one load until changes are missed.
type epoch struct {
	header  etcdspace.Header
	valid   context.Context // ends with abandon, after which the objects are loaded again
	abandon context.CancelFunc
}

func (b *backend) advance(e *epoch, revision int64, newest storage.Record) {
	if old := b.position.Swap(&position{e, revision, newest, make(chan struct{})}); old != nil {
		close(old.passed)
	}
}

// load starts an epoch.
func (b *backend) load(ctx context.Context) error {
	header, revision, err := b.prepareHeader(ctx)
	if err != nil {
		return err
	}
	state, err := b.space.Load(ctx, header, revision, func(int, int) {})
	if err != nil {
		return err
	}
	b.follower.Reset(state)
	e := &epoch{header: header}
	e.valid, e.abandon = context.WithCancel(b.life)
	b.advance(e, revision, newestOf(storage.Record{}, state.Objects))
	return nil
}

// follow keeps the Follower up to date until Close.
func (b *backend) follow() {
	for {
		if at := b.position.Load(); at.valid.Err() == nil {
			b.watch(at)
		} else if b.load(b.life) == nil {
			continue
		}
		select {
		case <-time.After(retryDelay):
		case <-b.life.Done():
			return
		}
	}
}

// watch returns when the watch ends, and abandons the epoch if it cannot be resumed. A member
// that is cut off from the others ends the watch, which would otherwise just fall silent.
func (b *backend) watch(from *position) {
	if !b.resumable(from) {
		return
	}
	ctx, cancel := context.WithCancel(clientv3.WithRequireLeader(from.valid))
	defer cancel()
	// The client would resume by itself, even if etcd came back with other data.
	b.running.Go(func() {
		b.space.AwaitDisconnection(ctx)
		cancel()
	})
	for answer := range b.space.Watch(ctx, b.space.Prefix, clientv3.WithPrefix(), clientv3.WithRev(from.revision+1), clientv3.WithProgressNotify()) {
		err := answer.Err()
		if err == nil {
			err = b.apply(ctx, answer)
		}
		if errors.Is(err, rpctypes.ErrCompacted) || errors.Is(err, errMustReload) {
			from.abandon()
		}
		if err != nil {
			return
		}
	}
}

// errMustReload means that a watch has brought what cannot be applied: a new header, or a change at
// a revision that has been passed. That is a second object of one revision, which no replica writes,
// or an event that etcd has sent after a report of progress beyond it.
var errMustReload = errors.New("the objects must be loaded again")

// apply passes on an answer of the watch, whole or not at all.
func (b *backend) apply(ctx context.Context, answer clientv3.WatchResponse) error {
	at := b.position.Load()
	var revision int64
	if answer.IsProgressNotify() {
		revision = answer.Header.Revision
	}
	records, passed := make([]storage.Record, 0, len(answer.Events)), at.revision
	for _, event := range answer.Events {
		revision = event.Kv.ModRevision
		r, err := b.space.Record(ctx, at.header, event.Kv, revision)
		isObject := r.Revision != 0
		switch {
		case err != nil:
			return err
		case isObject && revision <= passed, string(event.Kv.Key) == b.space.HeaderKey():
			return errMustReload
		case isObject:
			records, passed = append(records, r), revision
		}
	}
	if revision > at.revision {
		b.follower.Apply(revision+at.header.Offset, records)
		b.advance(at.epoch, revision, newestOf(at.newest, records))
	}
	return nil
}
