package apiserver_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/storage/bolt"
)

// unpacked returns the path of a copy of a gzipped file.
func unpacked(t *testing.T, path string) string {
	packed, err := os.ReadFile(path)
	check(t, err)
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	check(t, err)
	data, err := io.ReadAll(unpacker)
	check(t, err)
	file := filepath.Join(t.TempDir(), "old.db")
	check(t, os.WriteFile(file, data, 0o600))
	return file
}

// format1.db.gz is the file of a "coracle serve" that kubectl had filled. Each line of
// format1.txt is a path, and what that server answered. Neither is ever written again.
func TestAServersFileOfFormat1OpensWhole(t *testing.T) {
	db, err := bolt.Open(unpacked(t, "testdata/format1.db.gz"))
	check(t, err)
	c := boot(t, apiserver.Config{Storage: db, Kinds: workloads.Kinds(workloads.Options{})})

	answers, err := os.ReadFile("testdata/format1.txt")
	check(t, err)
	for line := range strings.Lines(string(answers)) {
		path, want, _ := strings.Cut(strings.TrimSpace(line), " ")
		if got := strings.TrimSpace(c.want(200, "GET", path, "").text); got != want {
			t.Errorf("GET %s:\n got %s\nwant %s", path, got, want)
		}
	}
	// What was stored is in force, too.
	c.as("alice").want(200, "GET", "/api/v1/namespaces/harbour/services", "")
	odd := `{"apiVersion":"example.com/v1","kind":"Boat","metadata":{"name":"odd"},"spec":{"oars":3}}`
	contains(t, c.want(422, "POST", "/apis/example.com/v1/namespaces/default/boats", odd).text, "oars come in pairs")
}
