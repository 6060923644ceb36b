// Package storage tests the command on each kind of storage, with real processes and a real etcd.
package storage

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/launch"
	"github.com/coracle-k8s/coracle/test/internal/workload"
)

const configMaps = "/api/v1/namespaces/default/configmaps"

// built is the command, which the tests share.
var built struct {
	sync.Once
	path string
}

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "coracle-test-")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	built.path = filepath.Join(dir, "coracle")
	m.Run()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func program(t *testing.T) string {
	built.Do(func() { must(t, os.Rename(launch.Build(t), built.path)) })
	return built.path
}

// coracle runs the command to its end, and fails with what it printed.
func coracle(t *testing.T, args ...string) error {
	if output, err := exec.CommandContext(t.Context(), program(t), args...).CombinedOutput(); err != nil {
		return fmt.Errorf("coracle %s: %w: %s", strings.Join(args, " "), err, output)
	}
	return nil
}

// A server is a running command, with a client for the test's own goroutine.
type server struct {
	*launch.Server
	t      *testing.T
	client *workload.Client
}

func serve(t *testing.T, flags ...string) *server {
	t.Helper()
	s, err := launch.Start(launch.Target{Coracle: program(t), Flags: flags})
	must(t, err)
	t.Cleanup(s.Stop)
	return &server{s, t, workload.NewClient(s)}
}

func (s *server) restart() {
	s.t.Helper()
	must(s.t, s.Restart())
	s.client = workload.NewClient(s.Server)
}

// An object has the fields that the tests read, of any kind and of lists.
type object struct {
	Metadata struct{ Name, UID, ResourceVersion, Continue string }
	Data     map[string]string
	Spec     struct{ ClusterIP string }
	Status   json.RawMessage
	Items    []object
	Code     int
}

func (s *server) do(r workload.Request, code int) (o object) {
	s.t.Helper()
	answer, err := s.client.Do(s.t.Context(), r, code)
	must(s.t, err)
	must(s.t, json.Unmarshal(answer, &o))
	return o
}

func (s *server) get(path string) object {
	s.t.Helper()
	return s.do(workload.Get(path), http.StatusOK)
}

func (s *server) post(path, format string, args ...any) object {
	s.t.Helper()
	return s.do(workload.Post(path, fmt.Appendf(nil, format, args...)), http.StatusCreated)
}

func (s *server) create(name string) object {
	s.t.Helper()
	return s.do(create(name, name), http.StatusCreated)
}

func create(name, value string) workload.Request {
	return workload.Post(configMaps, fmt.Appendf(nil, `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":%q},"data":{"value":%q}}`, name, value))
}

type event struct {
	Type   string
	Object object
}

// watch returns the first events of ConfigMaps after a version. A refusal counts as an ERROR event.
func (s *server) watch(version string, count int) (events []event) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), 30*time.Second)
	defer cancel()
	var from uint64
	_, err := fmt.Sscan(version, &from)
	must(s.t, err)
	enough := errors.New("enough")
	err = s.client.Watch(ctx, configMaps, from, nil, func(line []byte) error {
		var e event
		must(s.t, json.Unmarshal(line, &e))
		events = append(events, e)
		if len(events) == count || e.Type == "ERROR" {
			return enough
		}
		return nil
	})
	if code := workload.Code(err); code != 0 {
		return []event{{"ERROR", object{Code: code}}}
	} else if !errors.Is(err, enough) {
		s.t.Fatalf("the watch from %s ended after %d of %d events: %v", version, len(events), count, err)
	}
	return events
}

// eventually waits for a request to be answered with a code.
func (s *server) eventually(r workload.Request, code int) {
	s.t.Helper()
	must(s.t, workload.Await(s.t.Context(), func() error {
		_, err := s.client.Do(s.t.Context(), r, code)
		return err
	}))
}
