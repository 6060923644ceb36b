package etcdspace

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"
	"k8s.io/apimachinery/pkg/util/version"
)

const (
	// oldestVersion is the first release of etcd 3.5 that never reports a watch's progress ahead of its events.
	oldestVersion = "3.5.13"
	// versionTimeout is how long a silent member delays a server's start.
	versionTimeout = 3 * time.Second
)

// CheckVersions fails if an endpoint says that it is too old. One that does not say passes, so that a
// server can start while a member is down.
func (s *Space) CheckVersions(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	endpoints := s.Endpoints()
	errs := make([]error, len(endpoints))
	var asking sync.WaitGroup
	for i, endpoint := range endpoints {
		asking.Go(func() {
			if v, err := s.versionOf(ctx, endpoint); err == nil && v.LessThan(version.MustParseGeneric(oldestVersion)) {
				errs[i] = fmt.Errorf("%s runs version %s, whose watches can skip changes: upgrade it to %s or later", endpoint, v, oldestVersion)
			}
		})
	}
	asking.Wait()
	return errors.Join(errs...)
}

func (s *Space) versionOf(ctx context.Context, endpoint string) (*version.Version, error) {
	connection, err := s.Dial(endpoint)
	if err != nil {
		return nil, err
	}
	defer func() { _ = connection.Close() }() // nothing was written
	answer, err := etcdserverpb.NewMaintenanceClient(connection).Status(ctx, &etcdserverpb.StatusRequest{}, grpc.WaitForReady(false))
	if err != nil {
		return nil, err
	}
	return version.ParseGeneric(answer.Version)
}
