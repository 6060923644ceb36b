package etcd

import (
	"context"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/coracle-k8s/coracle/internal/state/etcdspace"
	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/storage"
)

// retryDelay is the pause after a watch or a load that failed.
const retryDelay = 100 * time.Millisecond

// A position is how far the Follower has come. It is immutable.
type position struct {
	*epoch
	revision int64         // etcd's, without the offset
	passed   chan struct{} // closed when there is a later position
}

// An epoch lasts from one load until changes are missed.
type epoch struct {
	header  etcdspace.Header
	valid   context.Context
	abandon context.CancelFunc
}

func (b *backend) advance(e *epoch, revision int64) {
	if old := b.position.Swap(&position{e, revision, make(chan struct{})}); old != nil {
		close(old.passed)
	}
}

// load starts an epoch.
func (b *backend) load(ctx context.Context) error {
	header, revision, err := b.space.ReadHeader(ctx)
	if err == nil && header.Written == 0 {
		var offset int64
		if at := b.position.Load(); at != nil { // etcd has lost its data, and may count from one again
			offset = record.Fresh(at.revision + at.header.Offset)
		}
		if err = b.space.Create(ctx, offset); err == nil {
			header, revision, err = b.space.ReadHeader(ctx)
		}
	}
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
	b.advance(e, revision)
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

// watch returns when the watch ends, and abandons the epoch if it cannot be resumed. The client
// itself resumes after a lost connection. A member that is cut off from the others ends the watch,
// which would otherwise just fall silent.
func (b *backend) watch(from *position) {
	ctx, cancel := context.WithCancel(clientv3.WithRequireLeader(from.valid))
	defer cancel()
	for answer := range b.space.Watch(ctx, b.space.Prefix, clientv3.WithPrefix(), clientv3.WithRev(from.revision+1), clientv3.WithProgressNotify()) {
		switch {
		case answer.CompactRevision != 0:
			from.abandon()
		case answer.Err() != nil:
		case b.apply(from.epoch, answer):
			continue
		default:
			from.abandon()
		}
		return
	}
}

// apply passes on an answer of the watch, unless it holds what no replica writes: a new header,
// or two objects at one revision.
func (b *backend) apply(e *epoch, answer clientv3.WatchResponse) bool {
	var revision int64
	if answer.IsProgressNotify() {
		revision = answer.Header.Revision
	}
	records := make([]storage.Record, 0, len(answer.Events))
	for _, event := range answer.Events {
		revision = event.Kv.ModRevision
		if r, isObject := e.header.Record(event.Kv); isObject {
			if n := len(records); n > 0 && records[n-1].Revision == r.Revision {
				return false
			}
			records = append(records, r)
		} else if string(event.Kv.Key) == b.space.HeaderKey() {
			return false
		}
	}
	if revision > b.position.Load().revision {
		b.follower.Apply(revision+e.header.Offset, records)
		b.advance(e, revision)
	}
	return true
}
