package storage

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/etcd"
	"github.com/coracle-k8s/coracle/test/etcdtest"
	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// number returns a JSON value of a size.
func number(size int) []byte { return bytes.Repeat([]byte("1"), size) }

func TestWhatTheFileHoldsEtcdHolds(t *testing.T) {
	cluster, file, path := etcdtest.Start(t, 1), serve(t), filepath.Join(t.TempDir(), "backup")
	values := map[string]string{"xml": strings.Repeat("<a>b</a>\n", 800<<10/9/2) + strings.Repeat("<item>value</item>\n", 400<<10/19), "csv": strings.Repeat(`"a","b"`+"\n", 1000<<10/8)}
	post := func(s *server, prefix string) {
		for name, value := range values {
			body, err := json.Marshal(map[string]any{"metadata": map[string]string{"name": prefix + name}, "data": map[string]string{"value": value}})
			must(t, err)
			s.do(workload.Post(configMaps, body), http.StatusCreated)
		}
	}
	post(file, "restored-")
	must(t, coracle(t, "backup", "--kubeconfig="+file.Kubeconfig(), path))
	must(t, coracle(t, "restore", cluster.Flag(), path))
	a, b := serve(t, cluster.Flag()), serve(t, cluster.Flag())
	post(a, "created-")
	for name, value := range values {
		for _, prefix := range []string{"restored-", "created-"} {
			if got := b.get(configMaps + "/" + prefix + name).Data["value"]; got != value {
				t.Errorf("%s%s has %d bytes that are not the %d written", prefix, name, len(got), len(value))
			}
		}
	}
}

func TestEtcdKeepsOnlyThePartsOfPresentObjects(t *testing.T) {
	cluster := etcdtest.Start(t, 1)
	s, space, key := openStore(t, etcd.Config{Endpoints: cluster.URLs()}), dial(t, cluster, ""), storage.Key{Resource: "widgets", Name: "a"}
	var revision int64
	for _, step := range []struct{ size, parts int }{{3 << 20, 3}, {2 << 20, 2}, {1, 0}, {3 << 20, 3}, {0, 0}} {
		// Several writers race, so that most of them stage parts in vain.
		must(t, workload.Parallel(t.Context(), 3, func(ctx context.Context, _ int) error {
			w := storage.Write{Key: key, Revision: revision}
			if step.size > 0 {
				w.Value = number(step.size)
			}
			if _, err := s.Commit(ctx, w); !errors.Is(err, storage.ErrConflict) {
				return err
			}
			return nil
		}))
		if e := synced(t, s).Get(key); e != nil {
			revision = e.Revision
		}
		parts, err := space.Get(t.Context(), "/coracle/objects/0//", clientv3.WithPrefix(), clientv3.WithKeysOnly())
		must(t, err)
		if len(parts.Kvs) != step.parts {
			t.Errorf("an object of %d bytes has %d parts, want %d", step.size, len(parts.Kvs), step.parts)
		}
	}
}

func TestFullEtcd(t *testing.T) {
	cluster := etcdtest.StartAlso(t, "http://"+etcdtest.FreeAddresses(t, 1)[0], "--quota-backend-bytes=4000000", "--backend-batch-limit=1")
	serve(t, cluster.Flag()).Kill()
	s := openStore(t, etcd.Config{Endpoints: cluster.URLs()})
	must(t, workload.Parallel(t.Context(), 8, func(ctx context.Context, writer int) error {
		for i := 0; ; i++ {
			key := storage.Key{Resource: "widgets", Name: fmt.Sprint(writer, "-", i)}
			_, err := s.Commit(ctx, storage.Write{Key: key, Value: number(100_000)})
			now, syncErr := s.Sync(ctx)
			switch {
			case syncErr != nil:
				return syncErr
			case (err == nil) != (now.Get(key) != nil), err != nil && !errors.Is(err, storage.ErrUnavailable):
				return fmt.Errorf("Commit = %v, and the object is stored: %t", fmt.Sprint(err), now.Get(key) != nil)
			case err != nil:
				return nil
			}
		}
	}))

	// This replica has a CA of its own, which it cannot publish yet.
	replica := serve(t, cluster.Flag())
	if _, err := replica.client.Do(t.Context(), create("refused", ""), 0); workload.Code(err) != http.StatusServiceUnavailable || !strings.Contains(err.Error(), "space exceeded") {
		t.Errorf("a create got %v", err)
	}
	replica.do(workload.Delete("/apis/rbac.authorization.k8s.io/v1/clusterroles/view"), http.StatusOK)
}
