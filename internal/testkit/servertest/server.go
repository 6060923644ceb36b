// Package servertest starts whole servers for Coracle's own tests. When a test ends, its
// servers are closed and checked: the log must lead to the snapshot, and no goroutine may be left.
package servertest

import (
	"context"
	"fmt"
	"net"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/storage"
)

// A Server is one that a test has started. It sends requests as an administrator.
type Server struct {
	*apiserver.Server
	*Client
	label label
}

// Start returns a server to which the manifests, in YAML, have been applied. The test may close it early.
// A server that starts from a Snapshot has no Backend, and an encrypted one has other bytes there, so only their goroutines are checked.
func Start(t testing.TB, config apiserver.Config, manifests ...string) *Server {
	t.Helper()
	replay := &replayer{Backend: config.Storage}
	if config.Snapshot == nil && config.Encryption == nil {
		if config.Storage == nil {
			replay.Backend = storage.NewMemory()
		}
		config.Storage = replay
	}
	s := &Server{label: label(fmt.Sprintf("%p", replay))}
	var err error
	s.label.do(func() { s.Server, err = apiserver.New(config) })
	must(t, err)
	t.Cleanup(func() {
		for _, err := range []error{s.Close(), replay.check(), s.label.awaitNone(patience)} {
			if err != nil {
				t.Error(err)
			}
		}
	})
	s.label.do(func() { s.Client = NewClient(t, s.RESTConfig()) })
	must(t, s.ApplyText(manifests...))
	return s
}

// ApplyText applies manifests in YAML.
func (s *Server) ApplyText(manifests ...string) error {
	if len(manifests) == 0 {
		return nil
	}
	return s.Apply(s.t.Context(), fstest.MapFS{"m.yaml": {Data: []byte(strings.Join(manifests, "\n---\n"))}})
}

// Serve is the server's own, with its goroutines counted among the server's.
func (s *Server) Serve(ctx context.Context, listener net.Listener) (err error) {
	s.label.do(func() { err = s.Server.Serve(ctx, listener) })
	return err
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
