package etcd

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/status"

	"github.com/coracle-k8s/coracle/internal/state/etcdspace"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	// connectTimeout is how long a write waits for a connection.
	connectTimeout = time.Second
	// writeTimeout leaves room for an election.
	writeTimeout = 5 * time.Second
)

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
		return 0, b.failure(storage.ErrUnavailable, errors.New("there is no connection"))
	}
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	answer, err := b.space.Txn(clientv3.WithRequireLeader(ctx)).If(conditions(at.header, w)...).Then(operation(at.header, w)).Commit()
	switch {
	case err != nil:
		return 0, b.classify(err)
	case !answer.Succeeded:
		return 0, storage.ErrConflict
	}
	revision := answer.Header.Revision
	if err := b.catchUp(ctx, at, revision, revision <= at.revision); err != nil {
		return 0, b.failure(storage.ErrUnknownOutcome, err)
	}
	return revision + at.header.Offset, nil
}

// connected waits briefly for a connection. The client would wait until the deadline, and then
// nobody could tell whether the write was sent.
func (b *backend) connected(ctx context.Context) bool {
	connection := b.space.ActiveConnection()
	if connection.GetState() == connectivity.Ready {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	for {
		connection.Connect()
		state := connection.GetState()
		if state == connectivity.Ready || !connection.WaitForStateChange(ctx, state) {
			return state == connectivity.Ready
		}
	}
}

func conditions(h etcdspace.Header, w storage.Write) []clientv3.Cmp {
	all := []clientv3.Cmp{h.Unchanged(), h.Holds(storage.Guard{Key: w.Key, Revision: w.Revision})}
	for _, g := range w.Guards {
		all = append(all, h.Holds(g))
	}
	return all
}

func operation(h etcdspace.Header, w storage.Write) clientv3.Op {
	if w.Value == nil {
		return clientv3.OpDelete(h.Key(w.Key))
	}
	return clientv3.OpPut(h.Key(w.Key), string(w.Value))
}

// classify tells the refusals that come before a proposal from the failures that may come after it.
// A full database is among the latter: etcd applies the write that fills it, and answers with the error.
func (b *backend) classify(err error) error {
	switch {
	case errors.Is(err, rpctypes.ErrNoLeader), errors.Is(err, rpctypes.ErrTooManyRequests), errors.Is(err, rpctypes.ErrPermissionDenied):
		return b.failure(storage.ErrUnavailable, err)
	case errors.Is(err, rpctypes.ErrRequestTooLarge), errors.Is(err, rpctypes.ErrTooManyOps), status.Code(err) == codes.ResourceExhausted:
		return fmt.Errorf("etcd: %w", err)
	}
	return b.failure(storage.ErrUnknownOutcome, err)
}
