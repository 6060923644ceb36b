package etcdspace

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/status"
)

// Connect returns once there is a connection to a member. It fails as soon as each has been tried in vain,
// where a request would wait until its deadline.
func (s *Space) Connect(ctx context.Context) error {
	connection := s.ActiveConnection()
	for {
		state := connection.GetState()
		switch state {
		case connectivity.Ready:
			return nil
		case connectivity.TransientFailure, connectivity.Shutdown:
			return s.explain(ctx, errors.New("there is no connection"))
		case connectivity.Idle:
			connection.Connect()
		}
		if !connection.WaitForStateChange(ctx, state) {
			return s.explain(ctx, ctx.Err())
		}
	}
}

// AwaitDisconnection returns when there is no connection to any member, or when ctx ends.
func (s *Space) AwaitDisconnection(ctx context.Context) {
	s.ActiveConnection().WaitForStateChange(ctx, connectivity.Ready)
}

// explain adds to a failure to reach etcd the reason for it, such as a refused connection or a wrong
// certificate. The client hides that reason while it waits for a connection, so this makes a call that does not wait.
func (s *Space) explain(ctx context.Context, err error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 100*time.Millisecond)
	defer cancel()
	_, cause := etcdserverpb.NewMaintenanceClient(s.ActiveConnection()).Status(ctx, &etcdserverpb.StatusRequest{}, grpc.WaitForReady(false))
	if cause == nil || ctx.Err() != nil {
		return fmt.Errorf("no answer from %s: %w", strings.Join(s.Endpoints(), ", "), err)
	}
	return fmt.Errorf("no answer from %s (%s): %w", strings.Join(s.Endpoints(), ", "), status.Convert(cause).Message(), err)
}
