package etcd_test

import (
	"context"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/mvccpb"
	"google.golang.org/grpc"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage/etcd"
)

// An oldEtcd does what etcd before 3.5.13 may: it sends its first watch a report of progress, and then an earlier event.
type oldEtcd struct {
	pb.UnimplementedKVServer
	pb.UnimplementedWatchServer
	pb.UnimplementedMaintenanceServer
	version string
	written atomic.Bool
}

func lateObject() *mvccpb.KeyValue {
	return &mvccpb.KeyValue{Key: []byte("/coracle/objects/0/widgets//late"), Value: []byte(`{}`), ModRevision: 3}
}

func (e *oldEtcd) Status(context.Context, *pb.StatusRequest) (*pb.StatusResponse, error) {
	return &pb.StatusResponse{Version: e.version}, nil
}

func (e *oldEtcd) Range(_ context.Context, r *pb.RangeRequest) (*pb.RangeResponse, error) {
	answer := &pb.RangeResponse{Header: &pb.ResponseHeader{Revision: 2}}
	if e.written.Load() {
		answer.Header.Revision, answer.Kvs = 4, []*mvccpb.KeyValue{lateObject()}
	}
	if string(r.Key) == "/coracle/header" {
		answer.Kvs = []*mvccpb.KeyValue{{Key: r.Key, Value: []byte(`{"format":1,"offset":0}`), ModRevision: 2}}
	}
	return answer, nil
}

func (e *oldEtcd) Watch(stream pb.Watch_WatchServer) error {
	if _, err := stream.Recv(); err != nil {
		return err
	}
	answers := []*pb.WatchResponse{{Created: true}}
	if !e.written.Swap(true) {
		answers = append(answers, &pb.WatchResponse{}, &pb.WatchResponse{Events: []*mvccpb.Event{{Kv: lateObject()}}})
	}
	for _, answer := range answers {
		answer.Header = &pb.ResponseHeader{Revision: 4}
		if err := stream.Send(answer); err != nil {
			return err
		}
	}
	<-stream.Context().Done()
	return nil
}

// A member stands in for one of etcd's.
type member interface {
	pb.KVServer
	pb.WatchServer
	pb.MaintenanceServer
}

func serve(t *testing.T, m member) (endpoint string, stop func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	server := grpc.NewServer()
	pb.RegisterKVServer(server, m)
	pb.RegisterWatchServer(server, m)
	pb.RegisterMaintenanceServer(server, m)
	go func() { _ = server.Serve(listener) }() // returns with Stop
	t.Cleanup(server.Stop)
	return "http://" + listener.Addr().String(), server.Stop
}

// openOn opens a Store on one member for each version. A member without a version is down.
func openOn(t *testing.T, versions ...string) (*store.Store, error) {
	var config etcd.Config
	for _, version := range versions {
		endpoint, stop := serve(t, &oldEtcd{version: version})
		config.Endpoints = append(config.Endpoints, endpoint)
		if version == "" {
			stop()
		}
	}
	backend, err := etcd.Open(config)
	if err != nil {
		t.Fatal(err)
	}
	s, err := store.Open(t.Context(), backend, store.Options{})
	if err == nil {
		t.Cleanup(func() { _ = s.Close() })
	}
	return s, err
}

func TestAMemberThatIsTooOldIsRefused(t *testing.T) {
	for _, tc := range []struct {
		versions []string
		refused  string
	}{
		{[]string{"3.4.23"}, "3.4.23"},
		{[]string{"3.6.0", "", "3.5.12"}, "3.5.12"},
		{[]string{"3.5.13", "", "3.7.0-alpha.0"}, ""},
	} {
		_, err := openOn(t, tc.versions...)
		if (err == nil) != (tc.refused == "") || !strings.Contains(fmt.Sprint(err), tc.refused) {
			t.Errorf("members %q: Open = %v, want a refusal of %q", tc.versions, err, tc.refused)
		}
	}
}

func TestAnEventBehindTheWatchesProgressIsNotLost(t *testing.T) {
	s, err := openOn(t, "3.6.0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	if cursor, err := s.Watch("widgets", 2); err == nil {
		_, _ = cursor.Next(ctx) // ends with the reload
	}
	if s.Snapshot().Count("widgets") != 1 {
		t.Error("the object never showed")
	}
}
