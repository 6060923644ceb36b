package main

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"go.etcd.io/bbolt"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/coracle-k8s/coracle/internal/base/kubeconfig"
	"github.com/coracle-k8s/coracle/internal/base/pki"
)

const configMaps = "/api/v1/namespaces/default/configmaps"

// An apiClient sends requests to one server.
type apiClient struct {
	t    *testing.T
	url  string
	http *http.Client
}

func (c apiClient) expect(want int, method, path, body string) string {
	c.t.Helper()
	request := must(http.NewRequest(method, c.url+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	reply, err := c.http.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer reply.Body.Close()
	text := must(io.ReadAll(reply.Body))
	if reply.StatusCode != want {
		c.t.Fatalf("%s %s: %s %s, want %d", method, path, reply.Status, text, want)
	}
	return string(text)
}

// startServing does as a newcomer does: it reads what is printed, and uses that kubeconfig.
func startServing(t *testing.T, dir string, flags ...string) (*process, apiClient) {
	t.Helper()
	p := startCoracle(t, append([]string{"serve", "--secure-port=0", "--data-dir=" + dir}, flags...)...)
	var said string
	for range 3 {
		line, err := p.stdout.ReadString('\n')
		said += line
		if err != nil {
			_, _, stderr := p.finish()
			t.Fatalf("serve printed %q and %q", said, stderr)
		}
	}
	path := filepath.Join(dir, kubeconfigFile)
	config := must(clientcmd.BuildConfigFromFlags("", path))
	want := fmt.Sprintf("Coracle is serving on %s. To use it:\n  export KUBECONFIG=%s\n  kubectl get namespaces\n", config.Host, shellQuote(path))
	if said != want || !regexp.MustCompile(`^https://127\.0\.0\.1:[1-9]\d*$`).MatchString(config.Host) {
		t.Fatalf("serve printed %q, want %q with a port on loopback", said, want)
	}
	return p, apiClient{t, config.Host, must(rest.HTTPClientFor(config))}
}

func (p *process) kill() { _, _ = p.Process.Kill(), p.Wait() }

func TestServeKeepsObjectsThroughAKill(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "it's new", "data")
	p, c := startServing(t, dir)
	for _, name := range []string{kubeconfigFile, pki.CAKeyFile, databaseFile} {
		if mode := must(os.Stat(filepath.Join(dir, name))).Mode(); mode != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", name, mode)
		}
	}
	created := c.expect(201, "POST", configMaps, `{"metadata":{"name":"kept"}}`)
	p.kill()
	_, again := startServing(t, dir)
	c.url = again.url // the old credentials are still good
	if got := c.expect(200, "GET", configMaps+"/kept", ""); got != created {
		t.Errorf("got %s, want %s", got, created)
	}
}

func TestServeInMemoryWithManifests(t *testing.T) {
	t.Parallel()
	dir, folder, file := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "one,two.json")
	writeFile(t, filepath.Join(folder, "a.yml"), "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop}}")
	writeFile(t, file, `{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}}`)
	p, c := startServing(t, dir, "--in-memory", "-f", folder, "-f", file)
	c.expect(200, "GET", "/api/v1/namespaces/shop/configmaps/a", "")
	p.kill()
	if _, err := os.Stat(filepath.Join(dir, databaseFile)); err == nil {
		t.Error("there is a database")
	}
	_, c = startServing(t, dir, "--in-memory")
	c.expect(404, "GET", "/api/v1/namespaces/shop", "")
}

func TestServeFromABackupLeavesTheDataAlone(t *testing.T) {
	t.Parallel()
	dir, file := t.TempDir(), filepath.Join(t.TempDir(), "state.backup")
	p, c := startServing(t, dir)
	c.expect(201, "POST", "/api/v1/namespaces", `{"metadata":{"name":"saved"}}`)
	saved := c.expect(200, "GET", "/backup", "")
	c.expect(201, "POST", "/api/v1/namespaces", `{"metadata":{"name":"later"}}`)
	p.kill()

	writeFile(t, file, saved[:len(saved)-1])
	startCoracle(t, "serve", "--secure-port=0", "--data-dir="+dir, "--from-backup="+file).refuses(t, "the backup is truncated")
	writeFile(t, file, saved)
	p, c = startServing(t, dir, "--from-backup="+file)
	c.expect(200, "GET", "/api/v1/namespaces/saved", "")
	c.expect(404, "GET", "/api/v1/namespaces/later", "")
	p.kill()

	_, c = startServing(t, dir)
	c.expect(200, "GET", "/api/v1/namespaces/later", "")
}

func TestServeDrainsOnSIGTERM(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	t.Parallel()
	dir := t.TempDir()
	p, c := startServing(t, dir)
	body, send := io.Pipe()
	request := must(http.NewRequest("POST", c.url+configMaps, body))
	request.Header.Set("Content-Type", "application/json")
	answered := make(chan string, 1)
	go func() {
		reply, err := c.http.Do(request)
		if err != nil {
			answered <- err.Error()
			return
		}
		_ = reply.Body.Close()
		answered <- reply.Status
	}()
	must(io.WriteString(send, `{"metadata":`))
	watch := must(c.http.Get(c.url + "/api/v1/namespaces?watch=true")) // behind the write, on one connection
	defer watch.Body.Close()
	events := bufio.NewReader(watch.Body)
	must(events.ReadString('\n'))

	if err := p.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(events); err != nil {
		t.Errorf("the watch was cut: %v", err)
	}
	_, _ = io.WriteString(send, `{"name":"late"}}`)
	_ = send.Close()
	if got := <-answered; got != "201 Created" {
		t.Errorf("the write in flight got %s", got)
	}
	if rest := p.succeeds(t); rest != "" {
		t.Errorf("serve went on to print %q", rest)
	}
	_, c = startServing(t, dir)
	c.expect(200, "GET", configMaps+"/late", "")
}

// digests describes the files of a folder.
func digests(dir string) map[string][sha256.Size]byte {
	files := map[string][sha256.Size]byte{}
	for _, entry := range must(os.ReadDir(dir)) {
		files[entry.Name()] = sha256.Sum256(must(os.ReadFile(filepath.Join(dir, entry.Name()))))
	}
	return files
}

func TestServeRefusesAndLeavesTheDataAlone(t *testing.T) {
	t.Parallel()
	original := t.TempDir()
	p, c := startServing(t, original)
	c.expect(201, "POST", configMaps, `{"metadata":{"name":"kept"}}`)
	p.kill()
	busy := must(net.Listen("tcp", "127.0.0.1:0"))
	defer busy.Close()
	port := fmt.Sprint(busy.Addr().(*net.TCPAddr).Port)
	manifest := func(second string) string {
		path := filepath.Join(t.TempDir(), "m.yaml")
		writeFile(t, path, "{apiVersion: v1, kind: ConfigMap, metadata: {name: good}}\n---\n"+second+"\n")
		return "--filename=" + path
	}

	for _, tc := range []struct {
		name, flag, want string
		prepare          func(t *testing.T, database string)
	}{
		{name: "a port in use", flag: "--secure-port=" + port, want: "127.0.0.1:" + port},
		{name: "an unknown flag", flag: "--in-memroy", want: "--in-memroy"},
		{name: "an argument", flag: "now", want: `"now"`},
		{name: "a port out of range", flag: "--secure-port=65536", want: "--secure-port"},
		{name: "an unknown plugin", flag: "--enable-admission-plugins=Nonesuch", want: "Nonesuch"},
		{name: "an unknown controller", flag: "--controllers=nonesuch", want: "nonesuch"},
		{name: "a missing token file", flag: "--token-auth-file=" + filepath.Join(original, "none"), want: "--token-auth-file"},
		{name: "a missing manifest", flag: "--filename=" + filepath.Join(original, "none.yaml"), want: "none.yaml"},
		{name: "a manifest that is not YAML", flag: manifest("a: b: c"), want: "m.yaml:3"},
		{name: "a manifest of an unknown kind", flag: manifest("{apiVersion: v1, kind: Nonesuch, metadata: {name: a}}"), want: "m.yaml:3"},
		{name: "a manifest that is invalid", flag: manifest("{apiVersion: v1, kind: ConfigMap, metadata: {name: A_}}"), want: "m.yaml:3"},
		{name: "a locked database", want: "in use", prepare: func(t *testing.T, database string) {
			db := must(bbolt.Open(database, 0o600, &bbolt.Options{NoFreelistSync: true}))
			t.Cleanup(func() { _ = db.Close() })
		}},
		{name: "a damaged database", want: "damaged", prepare: func(t *testing.T, database string) {
			writeFile(t, database, strings.Repeat("not a database\n", 5000))
		}},
		{name: "a newer database", want: "format 99", prepare: func(t *testing.T, database string) {
			db := must(bbolt.Open(database, 0o600, nil))
			defer db.Close()
			must(0, db.Update(func(tx *bbolt.Tx) error {
				return tx.Bucket([]byte("coracle")).Put([]byte("format"), binary.BigEndian.AppendUint64(nil, 99))
			}))
		}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "data")
			must(0, os.CopyFS(dir, os.DirFS(original)))
			// Each start here has another port, which it would rightly record in the endpoints of default/kubernetes.
			args := []string{"serve", "--secure-port=0", "--endpoint-reconciler-type=none", "--data-dir=" + dir}
			if tc.prepare != nil {
				tc.prepare(t, filepath.Join(dir, databaseFile))
			} else {
				args = append(args, tc.flag)
			}
			before := digests(dir)
			startCoracle(t, args...).refuses(t, tc.want)
			if !maps.Equal(digests(dir), before) {
				t.Error("the data folder has changed")
			}
		})
	}
}

func TestShellQuote(t *testing.T) {
	for text, want := range map[string]string{"/a/b.c": "/a/b.c", "": "''", "a b": "'a b'", "a$b": "'a$b'", "it's": `'it'\''s'`} {
		if got := shellQuote(text); got != want {
			t.Errorf("shellQuote(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestServeAddsNamesToItsCertificate(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	startServing(t, dir, "--tls-san=API.example.test, 192.0.2.7")
	for _, name := range []string{"api.example.test", "192.0.2.7", "localhost"} {
		config := must(kubeconfig.RESTConfig(filepath.Join(dir, kubeconfigFile)))
		config.ServerName = name // the connection still goes to loopback
		apiClient{t, config.Host, must(rest.HTTPClientFor(config))}.expect(200, "GET", configMaps, "")
	}
	startCoracle(t, "serve", "--secure-port=0", "--data-dir="+t.TempDir(), "--tls-san=https://a").refuses(t, "--tls-san")
}
