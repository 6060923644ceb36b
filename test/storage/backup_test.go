package storage

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/internal/state/backup"
	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/test/etcdtest"
	"github.com/coracle-k8s/coracle/test/internal/workload"
)

// contents says what each ConfigMap of a list is, but for its version.
func contents(list object) map[string]string {
	all := map[string]string{}
	for _, o := range list.Items {
		all[o.Metadata.Name] = fmt.Sprint(o.Metadata.UID, o.Data)
	}
	return all
}

func readBackup(t *testing.T, path string) storage.State {
	file, err := os.Open(path)
	must(t, err)
	defer func() { must(t, file.Close()) }()
	state, err := backup.Read(file, func(int, int) {})
	must(t, err)
	return state
}

func TestBackupUnderLoadRestoresOneRevision(t *testing.T) {
	cluster := etcdtest.Start(t, 1)
	for _, source := range []string{"a running server", "etcd"} {
		t.Run(source, func(t *testing.T) {
			var flags []string
			if source == "etcd" {
				flags = []string{cluster.Flag(), "--etcd-prefix=/source"}
			}
			s, path := serve(t, flags...), filepath.Join(t.TempDir(), "backup")
			if flags == nil {
				flags = []string{"--data-dir=" + s.DataDir()}
			}
			race(t, s, s, 10, configMaps, `{"metadata":{"name":"large-%d"},"data":{"a":"`+strings.Repeat("x", 300_000)+`"}}`)
			l := startLoad(t, s)
			l.await(500)
			must(t, coracle(t, append([]string{"backup", path}, flags...)...))
			l.await(100)
			l.check(s)
			revision := strconv.FormatInt(readBackup(t, path).Revision, 10)
			want := contents(s.get(configMaps + "?resourceVersionMatch=Exact&resourceVersion=" + revision))
			page := s.get(configMaps + "?limit=1")

			// Each restore replaces what a server has been writing. On etcd, that server goes on running.
			s.Kill()
			onEtcd := []string{cluster.Flag(), "--etcd-prefix=/restored from " + source}
			targets := map[string]*server{"bolt": serve(t), "etcd": serve(t, onEtcd...)}
			for name, target := range targets {
				held := target.create("replaced").Metadata.ResourceVersion
				if name == "etcd" {
					must(t, coracle(t, append([]string{"restore", "--force", path}, onEtcd...)...))
				} else {
					target.Kill()
					must(t, coracle(t, "restore", "--force", "--data-dir="+target.DataDir(), path))
					target.restart()
				}
				if got := contents(target.get(configMaps)); !maps.Equal(got, want) || len(got) < 50 {
					t.Errorf("%s holds %d objects, which are not the %d of revision %s", name, len(got), len(want), revision)
				}
				expectGone(t, target, page.Metadata.Continue, held, revision, page.Metadata.ResourceVersion)
				target.do(workload.Patch(configMaps+"/large-0", []byte(`{"data":{"a":"b"}}`)), http.StatusOK)
			}
		})
	}
}

func expectGone(t *testing.T, s *server, token string, versions ...string) {
	t.Helper()
	s.do(workload.Get(configMaps+"?continue="+token), http.StatusGone)
	for _, version := range versions {
		s.do(workload.Get(configMaps+"?resourceVersionMatch=Exact&resourceVersion="+version), http.StatusGone)
		if got := s.watch(version, 1)[0]; got.Type != "ERROR" || got.Object.Code != http.StatusGone {
			t.Errorf("a watch from %s got %+v", version, got)
		}
	}
}

func TestRestoreToEtcdIsWholeOrNothing(t *testing.T) {
	cluster := etcdtest.Start(t, 1)
	s, space, quiet := serve(t, cluster.Flag()), dial(t, cluster, ""), func(int, int) {}
	kept := s.create("kept")
	state := storage.State{Revision: 1}
	for i := range 1200 {
		state.Objects = append(state.Objects, storage.Record{Key: storage.Key{Resource: "widgets", Name: strconv.Itoa(i)}, Value: []byte(`{}`)})
	}
	tooLarge := storage.State{Revision: 1, Objects: append(state.Objects[:200:200], storage.Record{Key: storage.Key{Resource: "widgets", Name: "large" + strings.Repeat("e", 2<<20)}, Value: []byte(`{}`)})}
	if space.Restore(t.Context(), false, state, quiet) == nil {
		t.Error("data was replaced unasked")
	}
	if err := space.Restore(t.Context(), true, tooLarge, quiet); !strings.Contains(fmt.Sprint(err), "widgets//large") {
		t.Errorf("a name too long for etcd: %.200v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if space.Restore(ctx, true, state, func(int, int) { cancel() }) == nil {
		t.Error("an interrupted restore succeeded")
	}
	if got := s.get(configMaps + "/kept"); got.Metadata != kept.Metadata {
		t.Errorf("failed restores left %+v", got)
	}

	s.Kill()
	must(t, space.Restore(t.Context(), true, state, quiet))
	path := filepath.Join(t.TempDir(), "backup")
	must(t, coracle(t, "backup", cluster.Flag(), path))
	if got := len(readBackup(t, path).Objects); got != len(state.Objects) {
		t.Errorf("etcd holds %d objects, want %d", got, len(state.Objects))
	}
}

func TestOnlyWhoMayReadEverythingGetsABackup(t *testing.T) {
	s, dir := serve(t, "--in-memory"), t.TempDir()
	const rbac = "/apis/rbac.authorization.k8s.io/v1/"
	s.post(rbac+"clusterroles", `{"metadata":{"name":"paths"},"rules":[{"nonResourceURLs":["*"],"verbs":["get"]}]}`)
	s.post(rbac+"clusterrolebindings", `{"metadata":{"name":"paths"},"roleRef":{"kind":"ClusterRole","name":"paths"},"subjects":[{"kind":"User","name":"alice"}]}`)
	admin, err := os.ReadFile(s.Kubeconfig())
	must(t, err)
	alice := filepath.Join(dir, "alice")
	must(t, os.WriteFile(alice, []byte(strings.Replace(string(admin), "token: admin", "token: alice", 1)), 0o600))
	if err := coracle(t, "backup", "--kubeconfig="+alice, filepath.Join(dir, "backup")); !strings.Contains(fmt.Sprint(err), "forbidden") {
		t.Errorf("with a grant of every path: %v", err)
	}
	must(t, coracle(t, "backup", "--kubeconfig="+s.Kubeconfig(), filepath.Join(dir, "backup")))
}
