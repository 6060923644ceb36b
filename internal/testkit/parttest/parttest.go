// Package parttest runs one part's controllers in a synctest bubble, without a scheduler or a kubelet.
// So a test writes the status of Pods itself, and decides what happens when.
package parttest

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/util/jsonpath"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

// Pods is the path of the Pods in the namespace default.
const Pods = "/api/v1/namespaces/default/pods"

// A Server has the kinds of package workloads. Each of its methods that writes returns once the controllers are idle.
type Server struct {
	*servertest.Server
	t     *testing.T
	parts []kind.Part
}

// Run runs a test in a bubble, on a server with a part.
func Run(t *testing.T, p part.Part, test func(t *testing.T, s *Server)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &Server{t: t, parts: []kind.Part{&part.Builder{Build: func(*part.Env) part.Part { return p }}}}
		s.start(nil)
		test(t, s)
	})
}

func (s *Server) start(from *apiserver.Snapshot) {
	s.Server = servertest.Start(s.t, apiserver.Config{Kinds: workloads.Kinds(workloads.Options{}), Parts: s.parts, Snapshot: from})
	synctest.Wait()
}

// Restart closes the server, whatever its controllers are doing, and starts another with its objects after a pause.
func (s *Server) Restart(pause time.Duration) {
	s.t.Helper()
	state := s.Snapshot()
	if err := s.Close(); err != nil {
		s.t.Fatal(err)
	}
	time.Sleep(pause)
	s.start(state)
}

// Write sends a request that must succeed.
func (s *Server) Write(method, path, body string) {
	s.t.Helper()
	if a := s.Do(method, path, body); a.Code/100 != 2 {
		s.t.Fatalf("%s %s %s: got %d %s", method, path, body, a.Code, a.Text)
	}
	synctest.Wait()
}

// Pass lets some time go by.
func (s *Server) Pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// Items returns the objects of a collection, or the one object at a path.
func (s *Server) Items(path string) []kind.Object {
	s.t.Helper()
	object := s.Want(200, "GET", path, "").Object()
	if _, isList := object["items"]; !isList {
		return []kind.Object{object}
	}
	return jsonx.Maps(object, "items")
}

// Expect checks a JSONPath template, such as {.status.active}, on the objects at a path. Their results are joined by "; ".
func (s *Server) Expect(path, template, want string) {
	s.t.Helper()
	query := jsonpath.New("").AllowMissingKeys(true)
	if err := query.Parse(template); err != nil {
		s.t.Fatal(err)
	}
	var results []string
	for _, object := range s.Items(path) {
		var text strings.Builder
		if err := query.Execute(&text, object); err != nil {
			s.t.Fatal(err)
		}
		results = append(results, text.String())
	}
	if got := strings.Join(results, "; "); got != want {
		s.t.Errorf("%s of %s:\n got %s\nwant %s", template, path, got, want)
	}
}
