package etcdspace

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	"github.com/coracle-k8s/coracle/storage"
)

// pageSize is how many objects one request of a load asks for.
const pageSize = 500

// Load returns the objects as they were at one of etcd's revisions. It calls progress with the
// objects read and their total.
func (s *Space) Load(ctx context.Context, h Header, revision int64, progress func(done, total int)) (storage.State, error) {
	state := storage.State{Revision: revision + h.Offset}
	for from := h.objects; ; {
		page, err := s.page(ctx, from, clientv3.GetPrefixRangeEnd(h.objects), revision)
		if err != nil {
			return storage.State{}, err
		}
		total := len(state.Objects) + int(page.Count)
		for _, pair := range page.Kvs {
			if r, ok := h.Record(pair); ok && r.Value != nil {
				state.Objects = append(state.Objects, r)
			}
		}
		progress(len(state.Objects), total)
		if !page.More {
			return state, nil
		}
		from = string(page.Kvs[len(page.Kvs)-1].Key) + "\x00"
	}
}

func (s *Space) page(ctx context.Context, from, end string, revision int64) (*clientv3.GetResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, 6*requestTimeout) // a page may hold hundreds of megabytes
	defer cancel()
	return s.Get(ctx, from, clientv3.WithRange(end), clientv3.WithRev(revision), clientv3.WithLimit(pageSize))
}

// explain adds to a timeout the reason for it, such as a refused connection or a wrong certificate.
// The client hides that, since it waits for a connection; a call that does not wait is told.
func (s *Space) explain(ctx context.Context, err error) error {
	if !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 100*time.Millisecond)
	defer cancel()
	_, cause := etcdserverpb.NewMaintenanceClient(s.ActiveConnection()).Status(ctx, &etcdserverpb.StatusRequest{}, grpc.WaitForReady(false))
	if cause == nil || ctx.Err() != nil {
		return fmt.Errorf("no answer from %s: %w", strings.Join(s.Endpoints(), ", "), err)
	}
	return fmt.Errorf("no answer from %s (%s): %w", strings.Join(s.Endpoints(), ", "), status.Convert(cause).Message(), err)
}
