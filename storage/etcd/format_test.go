package etcd_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/mvccpb"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/encryption"
	"github.com/coracle-k8s/coracle/storage/etcd"
)

// A sampleEtcd has the keys of a file, which is in the form of "etcdctl get --write-out=json".
type sampleEtcd struct {
	pb.UnimplementedKVServer
	pb.UnimplementedWatchServer
	pb.UnimplementedMaintenanceServer
	all pb.RangeResponse
}

func (*sampleEtcd) Status(context.Context, *pb.StatusRequest) (*pb.StatusResponse, error) {
	return &pb.StatusResponse{Version: "3.6.0"}, nil
}

func (e *sampleEtcd) Range(_ context.Context, r *pb.RangeRequest) (*pb.RangeResponse, error) {
	pairs := slices.DeleteFunc(slices.Clone(e.all.Kvs), func(pair *mvccpb.KeyValue) bool {
		order := bytes.Compare(pair.Key, r.Key)
		return order < 0 || order > 0 && bytes.Compare(pair.Key, r.RangeEnd) >= 0
	})
	return &pb.RangeResponse{Header: e.all.Header, Kvs: pairs}, nil
}

func (e *sampleEtcd) Watch(stream pb.Watch_WatchServer) error {
	if _, err := stream.Recv(); err != nil {
		return err
	}
	err := stream.Send(&pb.WatchResponse{Header: e.all.Header, Created: true})
	<-stream.Context().Done()
	return err
}

// Each sample has the same two objects. In format 2 the widget is in parts, and in format 3 both are
// encrypted too. The samples are never written again.
func TestEachFormatOpensWhole(t *testing.T) {
	cipher, err := encryption.New(encryption.Key{Name: "one", Secret: bytes.Repeat([]byte{1}, 32)})
	must(t, err)
	for format, cipher := range map[int]storage.Cipher{1: nil, 2: nil, 3: cipher} {
		t.Run(fmt.Sprint(format), func(t *testing.T) {
			text, err := os.ReadFile(fmt.Sprintf("testdata/format%d.json", format))
			must(t, err)
			sample := &sampleEtcd{}
			must(t, json.Unmarshal(text, &sample.all))
			endpoint, _ := serve(t, sample)
			backend, err := etcd.Open(etcd.Config{Endpoints: []string{endpoint}, CompactionInterval: -1})
			must(t, err)
			s, err := store.Open(t.Context(), backend, store.Options{Cipher: cipher})
			must(t, err)
			defer func() { must(t, s.Close()) }()

			for key, want := range map[storage.Key]string{
				{Resource: "namespaces", Name: "shop"}:                          `{"kind":"Namespace"}`,
				{Resource: "widgets.example.com", Namespace: "shop", Name: "a"}: `{"kind":"Widget"}`,
			} {
				if e := s.Snapshot().Get(key); e == nil || string(e.Data) != want || e.Revision != 702 {
					t.Errorf("%v is %+v, want %s at revision 702", key, e, want)
				}
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
