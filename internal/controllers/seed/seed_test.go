package seed_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
	"github.com/coracle-k8s/coracle/storage"
)

// A full Backend refuses writes while it is told to.
type full struct {
	storage.Backend
	refuses atomic.Bool
}

func (f *full) Commit(ctx context.Context, w storage.Write) (int64, error) {
	if f.refuses.Load() && w.Key.Resource != "namespaces" {
		return 0, storage.ErrUnavailable
	}
	return f.Backend.Commit(ctx, w)
}

// Follow first gives the Backend a namespace, as an earlier server would have.
func (f *full) Follow(ctx context.Context, follower storage.Follower) error {
	if err := f.Backend.Follow(ctx, follower); err != nil {
		return err
	}
	namespace := []byte(`{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"default"}}`)
	_, err := f.Commit(ctx, storage.Write{Key: storage.Key{Resource: "namespaces", Name: "default"}, Value: namespace})
	return err
}

func TestAServerStartsOnFullStorageAndSeedsLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const role = "/apis/rbac.authorization.k8s.io/v1/clusterroles/view"
		backend := &full{Backend: storage.NewMemory()}
		backend.refuses.Store(true)
		s := servertest.Start(t, apiserver.Config{Storage: backend})
		s.Want(404, "GET", role, "")
		backend.refuses.Store(false)
		time.Sleep(time.Minute)
		s.Want(200, "GET", role, "")
	})
}
