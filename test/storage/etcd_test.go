package storage

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/state/etcdspace"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/etcd"
	"github.com/coracle-k8s/coracle/storage/storagetest"
	"github.com/coracle-k8s/coracle/test/etcdtest"
	"github.com/coracle-k8s/coracle/test/internal/workload"
)

func TestEtcdKeepsTheContract(t *testing.T) {
	cluster, serial := etcdtest.Start(t, 1), 0
	for _, restored := range []bool{false, true} { // a restore shifts the revisions
		t.Run(fmt.Sprint("restored=", restored), func(t *testing.T) {
			storagetest.Run(t, storagetest.Subject{Durable: true, Shared: true, New: func(t *testing.T) func() (storage.Backend, error) {
				serial++
				config := etcd.Config{Endpoints: cluster.URLs(), Prefix: fmt.Sprint("/", serial)}
				if restored {
					must(t, dial(t, cluster, config.Prefix).Restore(t.Context(), false, storage.State{Revision: 1}, func(int, int) {}))
				}
				return func() (storage.Backend, error) { return etcd.Open(config) }
			}})
		})
	}
}

func dial(t *testing.T, cluster etcdtest.Cluster, prefix string) *etcdspace.Space {
	space, err := etcdspace.Dial(cluster.URLs(), prefix, nil)
	must(t, err)
	t.Cleanup(func() { _ = space.Close() })
	return space
}

func openStore(t *testing.T, config etcd.Config) *store.Store {
	t.Helper()
	backend, err := etcd.Open(config)
	must(t, err)
	s, err := store.Open(t.Context(), backend, store.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func add(t *testing.T, s *store.Store, name string) int64 {
	t.Helper()
	e, err := s.Commit(t.Context(), storage.Write{Key: storage.Key{Resource: "widgets", Name: name}, Value: []byte(`{}`)})
	must(t, err)
	return e.Revision
}

func synced(t *testing.T, s *store.Store) (now *store.Snapshot) {
	t.Helper()
	must(t, workload.Await(t.Context(), func() (err error) {
		now, err = s.Sync(t.Context())
		return err
	}))
	return now
}

func TestEtcdSharedWithOthers(t *testing.T) {
	cluster := etcdtest.Start(t, 1)
	s, others := openStore(t, etcd.Config{Endpoints: cluster.URLs()}), dial(t, cluster, "/newer")
	add(t, s, "a")
	put, err := others.Put(t.Context(), others.HeaderKey(), `{"format":4}`)
	must(t, err)
	if now, err := s.Sync(t.Context()); err != nil || now.Revision() != put.Header.Revision {
		t.Errorf("Sync = %v, %v; want the revision of another's write, %d", now, err, put.Header.Revision)
	}
	if err := coracle(t, "serve", "--secure-port=0", "--data-dir="+t.TempDir(), cluster.Flag(), "--etcd-prefix=/newer"); !strings.Contains(fmt.Sprint(err), "reads only formats up to 3") {
		t.Errorf("on a newer format: %v", err)
	}
}

// The keys and values are written out, so that a change to the layout cannot pass unseen.
func TestEtcdFormat1Opens(t *testing.T) {
	cluster := etcdtest.Start(t, 1)
	space := dial(t, cluster, "/old")
	stored := map[string]storage.Key{
		"/old/objects/700/widgets.example.com/default/a": {Resource: "widgets.example.com", Namespace: "default", Name: "a"},
		"/old/objects/700/namespaces//default":           {Resource: "namespaces", Name: "default"},
	}
	_, err := space.Put(t.Context(), "/old/header", `{"format":1,"offset":700}`)
	must(t, err)
	revisions := map[storage.Key]int64{}
	for name, key := range stored {
		put, err := space.Put(t.Context(), name, `{"kind":"Any"}`)
		must(t, err)
		revisions[key] = 700 + put.Header.Revision
	}
	s := openStore(t, etcd.Config{Endpoints: cluster.URLs(), Prefix: "/old"})
	for _, step := range []struct {
		size   int
		header string
	}{{1 << 20, `{"format":1,"offset":700}`}, {3 << 20, `{"format":2,"offset":700,"folder":700}`}} {
		_, err := s.Commit(t.Context(), storage.Write{Key: storage.Key{Resource: "others", Name: fmt.Sprint(step.size)}, Value: number(step.size)})
		must(t, err)
		header, err := space.Get(t.Context(), "/old/header")
		must(t, err)
		if got := string(header.Kvs[0].Value); got != step.header {
			t.Errorf("after a write of %d bytes the header is %s, want %s", step.size, got, step.header)
		}
		now := synced(t, s)
		for key, revision := range revisions {
			if e := now.Get(key); e == nil || e.Revision != revision || string(e.Data) != `{"kind":"Any"}` {
				t.Errorf("%v is %+v, want it at revision %d", key, e, revision)
			}
		}
	}
}

func TestEtcdFormat2Opens(t *testing.T) {
	cluster := etcdtest.Start(t, 1)
	space := dial(t, cluster, "/old")
	parts := fmt.Sprintf("/old/objects/5//%x/1f/", sha256.Sum256([]byte("widgets/default/a")))
	answer, err := space.Txn(t.Context()).Then(
		clientv3.OpPut("/old/header", `{"format":2,"offset":700,"folder":5}`), clientv3.OpPut("/old/objects/5/widgets/default/a", "parts:1f:14"),
		clientv3.OpPut(parts+"0000", `{"kind":`), clientv3.OpPut(parts+"0001", `"Any"}`)).Commit()
	must(t, err)
	now := synced(t, openStore(t, etcd.Config{Endpoints: cluster.URLs(), Prefix: "/old"}))
	if e := now.Get(storage.Key{Resource: "widgets", Namespace: "default", Name: "a"}); e == nil || e.Revision != 700+answer.Header.Revision || string(e.Data) != `{"kind":"Any"}` {
		t.Errorf("the object is %+v", e)
	}

	_, err = space.Delete(t.Context(), parts+"0001")
	must(t, err)
	header, revision, err := space.ReadHeader(t.Context())
	must(t, err)
	if _, err := space.Load(t.Context(), header, revision, func(int, int) {}); !strings.Contains(fmt.Sprint(err), "damaged") {
		t.Errorf("without one of its parts: %v", err)
	}
}

// relay forwards connections to an address until the returned function is called.
func relay(t *testing.T, from, to string) (cut func()) {
	listener, err := net.Listen("tcp", from)
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			context.AfterFunc(ctx, func() { _ = near.Close() })
			if far, err := net.Dial("tcp", to); err == nil {
				go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
				go func() { _, _ = io.Copy(near, far) }()
			}
		}
	}()
	return cancel
}

func TestReplicaThatMissedACompactionLoadsAgain(t *testing.T) {
	cluster, address := etcdtest.Start(t, 1), etcdtest.FreeAddresses(t, 1)[0]
	direct := strings.TrimPrefix(cluster[0].URL, "http://")
	cut := relay(t, address, direct)
	behind := openStore(t, etcd.Config{Endpoints: []string{address}})
	ahead := openStore(t, etcd.Config{Endpoints: cluster.URLs(), CompactionInterval: 50 * time.Millisecond})
	cursor, err := behind.Watch("widgets", add(t, behind, "a"))
	must(t, err)
	cut()
	if behind.Health(t.Context()) == nil {
		t.Fatal("Health passes without etcd")
	}

	missed := add(t, ahead, "b")
	add(t, ahead, "c")
	space := dial(t, cluster, "")
	must(t, workload.Await(t.Context(), func() error {
		header, _, err := space.ReadHeader(t.Context())
		must(t, err)
		if _, err := space.Load(t.Context(), header, missed, func(int, int) {}); err == nil {
			return errors.New("etcd has not been compacted")
		}
		return nil
	}))
	relay(t, address, direct)
	count := synced(t, behind).Count("widgets")
	if _, _, err := cursor.Poll(); count != 3 || !errors.Is(err, store.ErrCompacted) {
		t.Errorf("the replica has %d objects, and its watch gets %v", count, err)
	}
}

func TestEtcdThatLostItsData(t *testing.T) {
	cluster := etcdtest.Start(t, 1)
	s := openStore(t, etcd.Config{Endpoints: cluster.URLs()})
	old := add(t, s, "a")
	cluster[0].Kill()
	must(t, os.RemoveAll(cluster[0].DataDir))
	cluster[0].Start()
	count := synced(t, s).Count("widgets")
	if _, err := s.Watch("widgets", old); count != 0 || !errors.Is(err, store.ErrCompacted) || add(t, s, "a") <= old {
		t.Errorf("%d objects are left, an old watch gets %v, or revisions are used again", count, err)
	}
}

func TestEtcdOutage(t *testing.T) {
	cluster := etcdtest.Start(t, 1)
	s := serve(t, cluster.Flag())
	before := s.create("before")
	cluster[0].Kill()

	var slowest atomic.Int64
	requests := []workload.Request{workload.Get("/readyz"), workload.Get(configMaps), workload.Get(configMaps + "/before"), create("during", "")}
	must(t, workload.Parallel(t.Context(), len(requests), func(ctx context.Context, i int) error {
		began := time.Now()
		_, err := workload.NewClient(s.Server).Do(ctx, requests[i], 0)
		slowest.Store(int64(time.Since(began)))
		if code := workload.Code(err); code == 503 || code == 504 || code == 500 && i == 0 {
			return nil
		}
		return err
	}))
	if took := time.Duration(slowest.Load()); took > 10*time.Second {
		t.Errorf("failing took %v", took)
	}
	if cached := s.get(configMaps + "/before?resourceVersion=0"); cached.Metadata.UID != before.Metadata.UID {
		t.Errorf("a read from the cache gave %+v", cached)
	}
	s.eventually(workload.Get("/livez"), http.StatusOK)
	address := strings.TrimPrefix(cluster[0].URL, "http://")
	if _, err := s.client.Do(t.Context(), create("during", ""), 0); strings.Contains(fmt.Sprint(err), address) {
		t.Errorf("a client is told etcd's address: %v", err)
	}
	if log, _ := os.ReadFile(filepath.Join(s.Dir, "log")); !strings.Contains(string(log), "no answer from "+cluster[0].URL) {
		t.Errorf("the log does not have the cause:\n%s", log)
	}
	if code := s.as("alice"); code != http.StatusForbidden {
		t.Errorf("a user without rights got %d", code)
	}
	s.get("/apis/apps/v1")

	cluster[0].Start()
	s.eventually(workload.Get("/readyz"), http.StatusOK)
	s.create("after")
	if got := s.watch(before.Metadata.ResourceVersion, 1)[0]; got.Object.Metadata.Name != "after" {
		t.Errorf("a watch across the outage got %+v", got)
	}
}

func TestEtcdOverTLS(t *testing.T) {
	dir, secure := t.TempDir(), "https://"+etcdtest.FreeAddresses(t, 1)[0]
	ca, err := pki.NewCA("etcd")
	must(t, err)
	serving, err := pki.Serving(&ca)
	must(t, err)
	client, err := pki.Client(&ca, time.Hour, "coracle")
	must(t, err)
	file := func(name string, text []byte, err error) string {
		must(t, errors.Join(err, os.WriteFile(filepath.Join(dir, name), text, 0o600)))
		return filepath.Join(dir, name)
	}
	caFile := file("ca.crt", pki.CertificatePEM(ca), nil)
	key, err := pki.KeyPEM(client)
	certFile, keyFile := file("client.crt", pki.CertificatePEM(client), nil), file("client.key", key, err)
	key, err = pki.KeyPEM(serving)
	etcdtest.StartAlso(t, secure, "--client-cert-auth", "--trusted-ca-file="+caFile,
		"--client-cert-file="+certFile, "--client-key-file="+keyFile, // etcd's HTTP gateway may dial its own TLS port
		"--cert-file="+file("etcd.crt", pki.CertificatePEM(serving), nil), "--key-file="+file("etcd.key", key, err))
	serve(t, "--etcd-servers="+secure, "--etcd-cafile="+caFile, "--etcd-certfile="+certFile, "--etcd-keyfile="+keyFile).create("a")

	if err := coracle(t, "backup", "--etcd-servers="+secure, filepath.Join(dir, "backup")); !strings.Contains(fmt.Sprint(err), "certificate signed by unknown authority") {
		t.Errorf("without the CA: %v", err)
	}
}
