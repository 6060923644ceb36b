package etcd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/coracle-k8s/coracle/internal/state/etcdspace"
	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	// connectTimeout is how long a write waits for a connection.
	connectTimeout = time.Second
	// writeTimeout leaves room for an election.
	writeTimeout = 5 * time.Second
)

// errNoConnection stands in for gRPC's errors, which name addresses: the errors of a write reach clients.
var errNoConnection = errors.New("the connection failed")

func (b *backend) Commit(ctx context.Context, w storage.Write) (int64, error) {
	at, err := b.start()
	switch {
	case err != nil:
		return 0, err
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case w.Value == nil && w.Revision == 0:
		return 0, storage.ErrConflict
	case !b.connected(ctx):
		return 0, b.failure(storage.ErrUnavailable, errNoConnection)
	}
	for !at.header.Allows(w.Key, w.Value) {
		if at, err = b.raiseFormat(ctx, at, w); err != nil {
			return 0, err
		}
	}
	if at.header.NeedsParts(w.Key, w.Value) {
		return b.commitParts(ctx, at, w)
	}
	return b.transact(ctx, at, w, at.header.Operations(w.Key, w.Value))
}

// connected waits briefly for a connection. The client would wait until the deadline, and then
// nobody could tell whether the write was sent.
func (b *backend) connected(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	return b.space.Connect(ctx) == nil
}

// raiseFormat writes a header that allows a write, and returns the position after it. A format is raised
// only when a write needs that, so that replicas which read only the old one can serve until then.
func (b *backend) raiseFormat(ctx context.Context, at *position, w storage.Write) (*position, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*writeTimeout) // for the header, and for loading the objects again
	defer cancel()
	err := b.space.WriteHeader(ctx, at.header, at.header.Offset, record.Encrypted(w.Value))
	if err == nil {
		err = b.catchUp(ctx, at, 0, true)
	}
	if err != nil {
		return nil, b.failure(storage.ErrUnavailable, withoutAddresses(err))
	}
	next := b.position.Load()
	if next.header.Offset != at.header.Offset {
		return nil, storage.ErrConflict // the data was replaced meanwhile
	}
	return next, nil
}

// commitParts commits an object that is too large for one request.
func (b *backend) commitParts(ctx context.Context, at *position, w storage.Write) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*writeTimeout) // for staging, and for the transaction
	defer cancel()
	operations, release, err := b.space.Stage(ctx, at.header, w.Key, w.Value)
	if err != nil {
		return 0, b.failure(storage.ErrUnavailable, withoutAddresses(err))
	}
	defer release()
	return b.transact(ctx, at, w, operations)
}

// transact makes the operations if the write's conditions hold, and waits until the Follower has the change.
func (b *backend) transact(ctx context.Context, at *position, w storage.Write, operations []clientv3.Op) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	operations = append(operations, at.header.Marks(w)...)
	answer, err := b.space.Txn(clientv3.WithRequireLeader(ctx)).If(conditions(at.header, w)...).Then(operations...).Commit()
	var revision int64
	switch {
	case errors.Is(err, rpctypes.ErrNoSpace):
		if revision, err = b.outcomeWhenFull(ctx, at, w); err != nil {
			return 0, err
		}
	case err != nil:
		return 0, b.classify(err)
	case !answer.Succeeded:
		return 0, storage.ErrConflict
	default:
		revision = answer.Header.Revision
	}
	if err := b.catchUp(ctx, at, revision, revision <= at.revision); err != nil {
		return 0, b.failure(storage.ErrUnknownOutcome, err)
	}
	return revision + at.header.Offset, nil
}

func conditions(h etcdspace.Header, w storage.Write) []clientv3.Cmp {
	all := []clientv3.Cmp{h.Unchanged(), h.Holds(storage.Guard{Key: w.Key, Revision: w.Revision})}
	for _, g := range w.Guards {
		all = append(all, h.Holds(g))
	}
	return all
}

// outcomeWhenFull looks at the key of a write for which etcd had no space, and returns etcd's revision of
// the write if it was made. etcd gives the same error for the writes that it refuses and for those that
// it applies while it fills up.
func (b *backend) outcomeWhenFull(ctx context.Context, at *position, w storage.Write) (int64, error) {
	stored, err := b.space.Read(ctx, at.header, w.Key, 0)
	switch {
	case err != nil:
	case stored.Revision == w.Revision:
		return 0, b.failure(storage.ErrUnavailable, rpctypes.ErrNoSpace)
	case stored.Value != nil && stored.Revision <= at.revision+at.header.Offset:
		return 0, storage.ErrConflict // the key had changed before the write was sent
	case w.Revision == 0 && bytes.Equal(stored.Value, w.Value):
		// A new object has a UID of its own. Equal bytes after an update may be another writer's.
		return stored.Revision - at.header.Offset, nil
	}
	return 0, b.failure(storage.ErrUnknownOutcome, rpctypes.ErrNoSpace)
}

// classify tells the errors after which nothing was written from those after which that is not known.
func (b *backend) classify(err error) error {
	switch {
	case errors.Is(err, rpctypes.ErrKeyNotFound): // another write to the key has removed the staged parts
		return storage.ErrConflict
	case errors.Is(err, rpctypes.ErrNoLeader), errors.Is(err, rpctypes.ErrTooManyRequests), errors.Is(err, rpctypes.ErrPermissionDenied):
		return b.failure(storage.ErrUnavailable, err)
	case errors.Is(err, rpctypes.ErrRequestTooLarge), errors.Is(err, rpctypes.ErrTooManyOps), status.Code(err) == codes.ResourceExhausted:
		return fmt.Errorf("etcd: %w", err)
	}
	return b.failure(storage.ErrUnknownOutcome, withoutAddresses(err))
}

// withoutAddresses keeps the errors of etcd itself and of a context, and replaces those of the connection.
func withoutAddresses(err error) error {
	if status.Code(err) == codes.Unavailable {
		return errNoConnection
	}
	return err
}
