// Package etcd is a storage.Backend on etcd 3.5.13 or later. Any number of
// servers that share a prefix act as one.
//
// While etcd cannot be reached, writes and consistent reads fail within a few
// seconds, and so does Health. The Backend recovers by itself.
package etcd

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"

	"github.com/coracle-k8s/coracle/internal/state/etcdspace"
	"github.com/coracle-k8s/coracle/storage"
)

// Config says which etcd to use.
type Config struct {
	// Endpoints are the URLs of the members, such as "https://localhost:2379".
	Endpoints []string
	// Prefix comes before every key. Empty means "/coracle".
	Prefix string
	// TLS holds the authorities and the client's certificate. Nil means the
	// system's authorities and no certificate.
	TLS *tls.Config
	// Dial opens the connections to the members, such as through a proxy. Nil dials them directly.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// CompactionInterval is how often etcd's history is compacted, and how much
	// of it is kept at least. That concerns the whole cluster, not only Prefix.
	// Zero means 5 minutes; a negative value leaves compaction to others.
	CompactionInterval time.Duration
}

// Open returns a Backend without waiting for etcd. The server that it is given to
// fails to start if etcd does not answer within ten seconds, or if a member is too old.
func Open(config Config) (storage.Backend, error) {
	var options []grpc.DialOption
	if config.Dial != nil {
		options = append(options, grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
			return config.Dial(ctx, "tcp", address)
		}))
	}
	space, err := etcdspace.Dial(config.Endpoints, config.Prefix, config.TLS, options...)
	if err != nil {
		return nil, fmt.Errorf("etcd: %w", err)
	}
	b := &backend{space: space, compactEvery: cmp.Or(config.CompactionInterval, 5*time.Minute)}
	b.life, b.end = context.WithCancel(context.Background())
	return b, nil
}

// backend feeds its Follower from one watch. Its own writes come back by that
// watch too, so every replica sees the same changes in the same order.
type backend struct {
	space        *etcdspace.Space
	compactEvery time.Duration
	life         context.Context // ends with Close
	end          context.CancelFunc
	running      sync.WaitGroup
	position     atomic.Pointer[position] // nil until Follow has loaded

	mu       sync.Mutex // guards follower, and orders Follow before Close
	follower storage.Follower
}

func (b *backend) Follow(ctx context.Context, f storage.Follower) error {
	if err := b.setFollower(f); err != nil {
		return err
	}
	defer b.running.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(b.life, cancel)()
	// The first read waits for etcd, which may be starting too. Only then can its members tell their versions.
	_, _, err := b.space.ReadHeader(ctx)
	if err == nil {
		if err := b.space.CheckVersions(ctx); err != nil {
			return fmt.Errorf("etcd: %w", err)
		}
		err = b.load(ctx)
	}
	switch {
	case errors.Is(err, etcdspace.ErrFormat):
		return fmt.Errorf("etcd: %w", err)
	case err != nil:
		return b.failure(storage.ErrUnavailable, err)
	}
	b.running.Go(b.follow)
	if b.compactEvery > 0 {
		b.running.Go(b.compact)
	}
	return nil
}

// Restore implements backup.Restorer.
func (b *backend) Restore(ctx context.Context, state storage.State, replace bool) error {
	if err := b.space.Restore(ctx, replace, state, func(int, int) {}); err != nil {
		return fmt.Errorf("etcd: %w", err)
	}
	return nil
}

// setFollower takes the Follower, and adds the caller to b.running so that Close waits for it.
func (b *backend) setFollower(f storage.Follower) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.life.Err() != nil:
		return storage.ErrClosed
	case b.follower != nil:
		return errors.New("etcd: the backend already serves a server")
	}
	b.follower = f
	b.running.Add(1)
	return nil
}

// failure wraps a cause in one of storage's errors.
func (b *backend) failure(kind, cause error) error {
	if errors.Is(kind, storage.ErrUnavailable) && b.life.Err() != nil {
		return storage.ErrClosed
	}
	return fmt.Errorf("%w: etcd: %w", kind, cause)
}

// Compact does nothing: other replicas may still need the history that this one does not.
func (b *backend) Compact(int64) {}

// compact discards, at each tick, the history from before the previous tick. Every
// replica does so, which needs no leader, and leaves the others a whole interval to catch up.
func (b *backend) compact() {
	ticker := time.NewTicker(b.compactEvery)
	defer ticker.Stop()
	for previous := b.position.Load().revision; ; {
		select {
		case <-ticker.C:
		case <-b.life.Done():
			return
		}
		if b.Sync(b.life) != nil {
			continue
		}
		ctx, cancel := context.WithTimeout(b.life, writeTimeout)
		_, _ = b.space.Compact(ctx, previous) // fails if another replica was first; otherwise the next tick tries again
		cancel()
		previous = b.position.Load().revision
	}
}

func (b *backend) Health(ctx context.Context) error { return b.Sync(ctx) }

func (b *backend) Close() error {
	b.mu.Lock()
	first := b.life.Err() == nil
	b.end()
	b.mu.Unlock()
	b.running.Wait()
	if !first {
		return nil
	}
	if err := b.space.Close(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}
