package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/storage/bolt"
)

// The commands on a running server and on etcd are tested in test/storage.
func TestBackupRestoreAndCompact(t *testing.T) {
	sample, err := os.ReadFile("../../internal/state/backup/testdata/format1.backup")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	expect := func(line string, stdin []byte, want string) (stdout []byte) {
		t.Helper()
		var out, said bytes.Buffer
		root := newRootCommand()
		root.SetArgs(strings.Fields(line))
		root.SetIn(bytes.NewReader(stdin))
		root.SetOut(&out)
		root.SetErr(&said)
		if code := report(&said, root.ExecuteContext(t.Context())); !strings.Contains(fmt.Sprintf("%d %s", code, &said), want) {
			t.Errorf("coracle %s: %d %s, want %q", line, code, &said, want)
		}
		return out.Bytes()
	}

	expect("backup copy", nil, "1 coracle: there is no database")
	expect("restore -", sample[:len(sample)-1], "1 coracle: standard input: the backup is truncated")
	expect("restore", nil, "2 coracle: restore takes one argument")
	expect("restore --etcd-prefix=/a -", sample, "need --etcd-servers")
	expect("restore --etcd-servers=localhost -", sample, "want a URL")
	expect("compact", nil, "1 coracle: ")
	if files, _ := os.ReadDir("."); len(files) != 0 {
		t.Errorf("commands that failed left %v", files)
	}

	expect("restore -", sample, "0 Restored 2 objects")
	expect("restore -", sample, "holds data already; --force replaces it")
	expect("backup copy", nil, "0 Copied 2 objects")
	expect("backup copy", nil, "1 coracle: copy exists; --force replaces it")
	expect("restore --force copy", nil, "0 Restored 2 objects")
	before := expect("backup -", nil, "0 Copied 2 objects")
	expect("compact", nil, "0 Compacted")
	if after := expect("backup -", nil, "0 Copied"); !bytes.Equal(after, before) || !bytes.Contains(after, []byte("café")) {
		t.Errorf("compacting made %q of %q", after, before)
	}

	db, err := bolt.Open(filepath.Join(defaultDataDir, databaseFile))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{"compact", "restore --force copy", "backup --force copy"} {
		expect(line, nil, "is in use")
	}
	if err := db.Close(); err != nil {
		t.Error(err)
	}
}
