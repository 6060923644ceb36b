package storage

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/backup"
	"github.com/coracle-k8s/coracle/storage/encryption"
	"github.com/coracle-k8s/coracle/storage/etcd"
	"github.com/coracle-k8s/coracle/test/etcdtest"
)

func TestEncryptionInEtcd(t *testing.T) {
	cluster := etcdtest.Start(t, 1)
	open := func(prefix string) storage.Backend {
		db, err := etcd.Open(etcd.Config{Endpoints: cluster.URLs(), Prefix: prefix})
		must(t, err)
		return db
	}
	start := func(db storage.Backend, keys ...encryption.Key) *servertest.Server {
		cipher, err := encryption.New(keys...)
		must(t, err)
		return servertest.Start(t, apiserver.Config{Storage: db, Encryption: cipher})
	}
	expectEncrypted := func(prefix string) {
		t.Helper()
		all, err := dial(t, cluster, prefix).Get(t.Context(), prefix+"/", clientv3.WithPrefix())
		must(t, err)
		if text := fmt.Sprint(all.Kvs); !strings.Contains(text, `format\":3`) || strings.Contains(text, "apiVersion") {
			t.Errorf("%s has plaintext, or not format 3", prefix)
		}
	}
	key := encryption.Key{Name: "one", Secret: bytes.Repeat([]byte{1}, 32)}
	start(open("/new"), key).Want(200, "GET", "/apis/rbac.authorization.k8s.io/v1/clusterroles/admin", "")
	expectEncrypted("/new")

	keyless := start(open("/old"), encryption.Plaintext())
	keyless.Want(201, "POST", configMaps, `{metadata: {name: plan}}`)
	s := start(open("/old"), key, encryption.Plaintext())
	must(t, s.Migrate(t.Context(), apiserver.MigrateOptions{}))
	expectEncrypted("/old")
	keyless.Want(503, "POST", configMaps, `{metadata: {name: leak}}`)

	var copied bytes.Buffer
	must(t, backup.Write(t.Context(), &copied, open("/old")))
	if _, err := backup.Restore(t.Context(), open("/new"), bytes.NewReader(copied.Bytes()), backup.RestoreOptions{}); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a restore over other objects: %v", err)
	}
	restored, err := backup.Restore(t.Context(), open("/restored"), &copied, backup.RestoreOptions{})
	must(t, err)
	expectEncrypted("/restored")
	start(restored, key).Want(200, "GET", configMaps+"/plan", "")
}
