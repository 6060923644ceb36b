// Package apiservertest gives each test an API server of its own, in memory and in process.
//
//	env := apiservertest.Start(t, apiservertest.Manifests("config/crd"))
//	c, err := client.New(env.RESTConfig(), client.Options{})
//
// The server has the built-in kinds and controllers. As under envtest, the
// ServiceAccount admission plugin is off. Tests may run in parallel, and inside
// testing/synctest; see [DisarmErrorBackoff].
//
// [Env.Run] starts a controller as a process, [Env.Settle] waits until all is quiet,
// and [Explore] tries each crash, error and stale cache that a scenario can meet.
package apiservertest

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api/v1"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/cluster"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/accountuser"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/testkit/bubble"
	"github.com/coracle-k8s/coracle/internal/testkit/explore"
	"github.com/coracle-k8s/coracle/internal/testkit/history"
)

// An Env is one test's server.
type Env struct {
	t      testing.TB
	server *apiserver.Server
	run    *explore.Run // nil outside Explore

	leftOut    []string            // what Manifests did not apply, and why
	unanswered []manifest.Document // the webhook configurations among them
	faults     faults
	scripts    *cluster.Scripts // nil without nodes
	history    *history.Log
	usage      usage
	// matchedUsers has the User of each Match as a key. A user's client may be made after the fault, so close checks them.
	matchedUsers sync.Map

	certificate func() (tls.Certificate, error)
	kubeconfig  func() (string, error)
	serving     sync.WaitGroup
}

// Start returns a running server, which is closed when the test ends. If the
// test has failed by then, a summary of its [History] is logged, and so are the
// manifests that were left out. A controller in a hot loop fails the test: see [AllowHotLoops].
func Start(t testing.TB, options ...Option) *Env {
	t.Helper()
	s := settingsOf(options)
	e := &Env{t: t, run: s.run, certificate: sync.OnceValues(pki.SelfSigned)}
	e.history = history.New(history.Options{
		Fail:          e.report,
		AllowHotLoops: s.allowHotLoops, ExceptUser: ownUser,
	})
	e.kubeconfig = sync.OnceValues(e.listen)
	e.must(s.err)
	e.must(e.start(&s))
	t.Cleanup(e.close)
	if s.suite != nil {
		t.Cleanup(func() { s.suite.add(e) })
	}
	return e
}

// must ends the test if there is any error.
func (e *Env) must(errs ...error) {
	e.t.Helper()
	if err := errors.Join(errs...); err != nil {
		e.t.Fatalf("apiservertest: %v", err)
	}
}

// report fails the test from any goroutine.
func (e *Env) report(err error) {
	defer func() { _ = recover() }() // Ginkgo panics once it has noted a failure, which would end the whole suite
	e.t.Errorf("apiservertest: %v", err)
}

func (e *Env) start(s *settings) error {
	m, err := loadManifests(s.paths)
	if err != nil {
		return err
	}
	if s.nodes != 0 {
		e.scripts = &cluster.Scripts{}
		if e.run != nil {
			e.Script(cluster.Script{StartAfter: podPace, StopAfter: podPace})
		}
	}
	config := s.config(e.scripts)
	for _, d := range m.Documents {
		if isUnanswered(d, &config) {
			e.unanswered = append(e.unanswered, d)
		}
	}
	if config.Snapshot != nil && bubble.ID() != "" {
		time.Sleep(time.Until(config.Snapshot.Time())) // a controller must not see objects from its future
	}
	shared := config.Snapshot == nil && len(s.configure) == 0
	if shared {
		f, err := prepared(config, m, s.nodes)
		if err != nil {
			return err
		}
		config.Snapshot, e.leftOut = f.snapshot, f.leftOut
	}
	e.instrument(&config)
	if e.server, err = apiserver.New(config); err != nil || shared {
		return err
	}
	if e.leftOut, err = m.apply(e.server, &config); err != nil {
		_ = e.server.Close() // the first error is the cause
	}
	e.history.Clear() // it starts after the manifests, as that of a fork does
	return err
}

// instrument puts the Env's hooks outside any that the test has set.
func (e *Env) instrument(c *apiserver.Config) {
	middleware, observer := c.Middleware, c.OnDecision
	c.Middleware = func(next http.Handler) http.Handler {
		if middleware != nil {
			next = middleware(next)
		}
		return e.history.Wrap(e.usage.wrap(e.faults.wrap(e.explored(next))))
	}
	c.OnDecision = func(r *auth.Request, d auth.Decision) {
		e.usage.note(r, d)
		if observer != nil {
			observer(r, d)
		}
	}
	c.Parts = append(slices.Clip(c.Parts), &part.Builder{Build: e.usage.part}, &part.Builder{Build: e.history.Part}, &part.Builder{Build: e.faults.part})
	if e.run != nil {
		c.Parts = append(c.Parts, &part.Builder{Build: e.run.Part})
	}
	c.ServiceHandlers = maps.Clone(c.ServiceHandlers)
	for service, handler := range c.ServiceHandlers {
		c.ServiceHandlers[service] = e.faults.wrapWebhooks(handler)
	}
	if c.TLS == nil {
		c.TLS = &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			certificate, err := e.certificate()
			return &certificate, err
		}}
	} else if certificates := c.TLS.Certificates; len(certificates) > 0 {
		e.certificate = func() (tls.Certificate, error) { return certificates[0], nil }
	}
}

func (e *Env) close() {
	e.t.Helper()
	e.matchedUsers.Range(func(user, _ any) bool {
		if user != "" && user != adminUser && !e.usage.knows(user.(string)) {
			e.t.Errorf("apiservertest: a Match has the User %q, who had no client and made no request", user)
		}
		return true
	})
	if e.t.Failed() && !e.brief() {
		if len(e.leftOut) > 0 {
			e.t.Log("manifests that were left out:\n" + strings.Join(e.leftOut, "\n"))
		}
		e.t.Log(e.history.Summary())
		e.saveArtifacts()
	}
	if err := e.server.Close(); err != nil {
		e.t.Errorf("apiservertest: %v", err)
	}
	e.serving.Wait()
}

const (
	// adminUser is the user of RESTConfig.
	adminUser = "admin"
	// ownUser is the Env itself, whose requests meet no fault and are not logged.
	ownUser = "system:apiservertest"
)

// get decodes the JSON that the server has at a path. Discovery comes in its aggregated form.
func (e *Env) get(path string, result any) error {
	config := e.RESTConfigForUser(ownUser, "system:masters")
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return err
	}
	request, err := http.NewRequest(http.MethodGet, config.Host+path, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json")
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("reading %s: %s", path, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(result)
}

// Server returns the server itself.
func (e *Env) Server() *apiserver.Server { return e.server }

// RESTConfig returns the configuration of a client that may do anything. Its user is "admin".
func (e *Env) RESTConfig() *rest.Config { return e.history.TellCallers(e.server.RESTConfig()) }

// RESTConfigForUser returns the configuration of a client that may do what RBAC allows a user in some groups.
func (e *Env) RESTConfigForUser(user string, groups ...string) *rest.Config {
	e.usage.introduce(user, groups)
	return e.history.TellCallers(e.server.RESTConfigFor(auth.User{Name: user, Groups: groups}))
}

// RESTConfigForServiceAccount is [Env.RESTConfigForUser] the user and groups of a service account, which need not exist.
func (e *Env) RESTConfigForServiceAccount(namespace, name string) *rest.Config {
	return e.RESTConfigForUser(ServiceAccount(namespace, name), accountuser.Groups(namespace)...)
}

// ServiceAccount returns the name of a service account as a user, for a [Match] or an [Env.RBACReport].
func ServiceAccount(namespace, name string) string {
	return accountuser.Name(namespace, name)
}

// Script makes the chosen containers of a server with [Nodes] do as it says, until remove is called.
// It acts on Pods that exist and on later ones, and overrides earlier scripts for the same containers.
func (e *Env) Script(script cluster.Script) (remove func()) {
	e.t.Helper()
	if e.scripts == nil {
		e.must(errors.New("a Script needs the option Nodes"))
	}
	remove, err := e.scripts.Add(script)
	e.must(err)
	return remove
}

// Snapshot returns the server's objects as they are now, for [From]. It stays good after the test has ended.
func (e *Env) Snapshot() *apiserver.Snapshot { return e.server.Snapshot() }

// Kubeconfig makes the server listen on a port of loopback, and returns the path of
// admin's kubeconfig, for kubectl or Helm. It is not for use inside a synctest bubble.
func (e *Env) Kubeconfig() string {
	e.t.Helper()
	path, err := e.kubeconfig()
	e.must(err)
	return path
}

func (e *Env) listen() (string, error) {
	certificate, err := e.certificate()
	if err != nil {
		return "", err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	e.serving.Go(func() {
		_ = e.server.Serve(context.Background(), listener) // its clients see the failure
	})
	admin := clientcmdapi.AuthInfo{Token: e.RESTConfig().BearerToken}
	text, err := pki.Kubeconfig("https://"+listener.Addr().String(), pki.CertificatePEM(certificate), adminUser, admin)
	if err != nil {
		return "", err
	}
	path := filepath.Join(e.t.TempDir(), "kubeconfig")
	return path, os.WriteFile(path, text, 0o600)
}

// DisarmErrorBackoff makes informers safe to run inside testing/synctest. Call it from TestMain.
//
// apimachinery's runtime.HandleError, which informers call, sleeps until a
// millisecond after the last error, starting from the real time. A bubble's clock is
// decades before that. This removes that handler for the whole process; errors are still logged.
func DisarmErrorBackoff() {
	if len(utilruntime.ErrorHandlers) > 1 { // a second call writes nothing, so it cannot race with an informer
		utilruntime.ErrorHandlers = utilruntime.ErrorHandlers[:1]
	}
}
