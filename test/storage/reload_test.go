package storage

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/etcd"
	"github.com/coracle-k8s/coracle/test/etcdtest"
	"github.com/coracle-k8s/coracle/test/internal/workload"
)

func TestEtcdThatWentBackInTime(t *testing.T) {
	for _, laterWrites := range []int{0, 3, 6} { // etcd is behind the replica, level with it, or ahead again
		t.Run(fmt.Sprint(laterWrites), func(t *testing.T) {
			cluster, address, saved := etcdtest.Start(t, 1), etcdtest.FreeAddresses(t, 1)[0], t.TempDir()
			member, direct := cluster[0], strings.TrimPrefix(cluster[0].URL, "http://")
			cut := relay(t, address, direct)
			s := openStore(t, etcd.Config{Endpoints: []string{address}})
			add(t, s, "kept")
			member.Kill()
			must(t, os.CopyFS(saved, os.DirFS(member.DataDir)))
			member.Start()
			synced(t, s)
			var held int64
			for i := range 3 {
				held = add(t, s, fmt.Sprint("lost-", i))
			}

			cut()
			member.Kill()
			must(t, errors.Join(os.RemoveAll(member.DataDir), os.CopyFS(member.DataDir, os.DirFS(saved))))
			member.Start()
			other := openStore(t, etcd.Config{Endpoints: cluster.URLs()})
			for i := range laterWrites {
				add(t, other, fmt.Sprint("later-", i))
			}
			relay(t, address, direct)
			for _, replica := range []*store.Store{s, other} {
				must(t, workload.Await(t.Context(), func() error {
					now, err := replica.Sync(t.Context())
					if err != nil {
						return err
					}
					kept := now.Get(storage.Key{Resource: "widgets", Name: "kept"})
					if now.Count("widgets") != 1+laterWrites || kept.Revision <= held {
						return fmt.Errorf("there are %d objects, the oldest at revision %d; a client holds %d", now.Count("widgets"), kept.Revision, held)
					}
					return nil
				}))
				if _, err := replica.Watch("widgets", held); !errors.Is(err, store.ErrCompacted) {
					t.Errorf("a watch from the lost history gets %v", err)
				}
			}
		})
	}
}

// An object that is older than its definition's defaults still gets them, whichever way it is restored.
func TestRestoreKeepsObjectsOlderThanTheirDefinition(t *testing.T) {
	const definitions, things = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", "/apis/example.com/v1/things"
	const versions = `"versions":[{"name":"v1","served":true,"storage":true,"schema":{"openAPIV3Schema":{"type":"object","properties":{"status":%s}}}}]`
	cluster, s, dir := etcdtest.Start(t, 1), serve(t), t.TempDir()
	s.post(definitions, `{"metadata":{"name":"things.example.com"},"spec":{"group":"example.com","scope":"Cluster","names":{"plural":"things","kind":"Thing"},`+versions+`}}`, `{"type":"string"}`)
	for i := range 150 { // more than one transaction of a restore to etcd
		s.post(things, `{"apiVersion":"example.com/v1","kind":"Thing","metadata":{"name":"t%d"}}`, i)
	}
	s.do(workload.Patch(definitions+"/things.example.com", fmt.Appendf(nil, `{"spec":{`+versions+`}}`, `{"type":"string","default":"new"}`)), http.StatusOK)
	expectDefaults := func(where string, s *server) {
		for _, thing := range s.get(things).Items {
			var status string
			if json.Unmarshal(thing.Status, &status) != nil || status != "new" {
				t.Fatalf("%s, %s has the status %s", where, thing.Metadata.Name, thing.Status)
			}
		}
	}
	must(t, coracle(t, "backup", "--kubeconfig="+s.Kubeconfig(), filepath.Join(dir, "first")))
	must(t, coracle(t, "restore", cluster.Flag(), filepath.Join(dir, "first")))
	expectDefaults("on etcd", serve(t, cluster.Flag()))

	s.Kill()
	must(t, coracle(t, "backup", cluster.Flag(), filepath.Join(dir, "second")))
	must(t, coracle(t, "restore", "--force", "--data-dir="+s.DataDir(), filepath.Join(dir, "second")))
	s.restart()
	expectDefaults("back in a file", s)
}
