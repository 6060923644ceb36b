package apiserver

import (
	"cmp"
	"errors"
	"io"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/serve/audit"
	"github.com/coracle-k8s/coracle/internal/serve/front"
	"github.com/coracle-k8s/coracle/internal/serve/migrate"
	"github.com/coracle-k8s/coracle/internal/state/backup"
)

// Audit says which requests are logged, and where. The zero value logs none.
type Audit struct {
	// Policy is a Policy of audit.k8s.io/v1, in YAML or JSON. PolicyName stands for it in errors.
	Policy     []byte
	PolicyName string
	// Log gets each event as one line of JSON, in one Write, before the request goes on.
	Log io.Writer
}

// Metrics returns those of /metrics, but for the Go runtime's and the process's, for a program to
// register with its own. To register several servers, give each a label with [prometheus.WrapRegistererWith].
func (s *Server) Metrics() prometheus.Collector { return s.metrics }

func (s *Server) observers() ([]front.Observer, error) {
	a, observers := s.config.Audit, []front.Observer{s.metrics}
	if a.Policy == nil && a.Log == nil {
		return observers, nil
	}
	if a.Policy == nil || a.Log == nil {
		return nil, errors.New("an audit log needs both a policy and a place to write")
	}
	policy, err := audit.ParsePolicy(cmp.Or(a.PolicyName, "the audit policy"), a.Policy)
	return append(observers, &audit.Log{Policy: policy, Out: a.Log, Logger: s.config.Logger}), err
}

// forAllResources asks for more than the right to a path: the right to a verb on every
// resource. A backup holds every Secret, and a role for monitoring often grants all paths.
func (s *Server) forAllResources(verb string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := s.authz.require(r.Context(), &auth.Request{User: RequestOf(r).User, Verb: verb, Group: "*", Resource: "*"}); err != nil {
			status.Write(w, err)
			return
		}
		next(w, r)
	}
}

func (s *Server) serveMigration(w http.ResponseWriter, r *http.Request) {
	migrate.Serve(w, r, s.engine)
}

func (s *Server) serveBackup(w http.ResponseWriter, r *http.Request) {
	fail := func(w http.ResponseWriter, _ *http.Request, err error) { status.Write(w, err) }
	backup.Handler(s.store, fail).ServeHTTP(w, r)
}
