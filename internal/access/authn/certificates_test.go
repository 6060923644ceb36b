package authn

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/testkit/enginetest"
	"github.com/coracle-k8s/coracle/storage"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// connection returns a request of a new connection, on which a user of the CA has shown their certificate.
func connection(t *testing.T, ca *tls.Certificate) *http.Request {
	r := httptest.NewRequestWithContext(WithConnection(t.Context()), "GET", "/", nil)
	r.TLS = &tls.ConnectionState{PeerCertificates: []*x509.Certificate{must(pki.Client(ca, time.Hour, "alice")).Leaf}}
	return r
}

func TestCertificateIsRememberedUntilItExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ca := must(pki.NewCA("users"))
		var c Certificates
		c.SetTrust(Trust{ClientCAs: []*x509.Certificate{ca.Leaf}})
		r := connection(t, &ca)
		first := must(c.Authenticate(r))
		time.Sleep(59 * time.Minute)
		if again := must(c.Authenticate(r)); first == nil || again != first {
			t.Errorf("the user is %p and then %p, want the same", first, again)
		}
		time.Sleep(2 * time.Minute)
		if u, err := c.Authenticate(r); u != nil || err == nil {
			t.Errorf("after its expiry the certificate gives %v, %v", u, err)
		}
	})
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestLookupFollowsTheFrontOnOpenConnections(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		old, next := must(pki.NewCA("old")), must(pki.NewCA("next"))
		var current atomic.Pointer[x509.Certificate]
		front := roundTripFunc(func(*http.Request) (*http.Response, error) {
			data, reply := map[string]any{}, httptest.NewRecorder()
			addTrust(data, Trust{ClientCAs: []*x509.Certificate{current.Load()}})
			must(reply.Write(jsonx.Append(nil, map[string]any{"data": data})))
			return reply.Result(), nil
		})
		var c Certificates
		lookup := &Lookup{URL: "https://127.0.0.1", Client: &http.Client{Transport: front}, Into: &c}
		e, _ := enginetest.New(t, storage.NewMemory(), func(*part.Env) part.Part { return lookup.Part() })
		go control.Run(t.Context(), control.NewEnv(e, "lookup", engine.Admitted), control.NoResource, refresher{lookup})
		ofOld, ofNext := connection(t, &old), connection(t, &next)
		for _, ca := range []*x509.Certificate{old.Leaf, next.Leaf} {
			current.Store(ca)
			time.Sleep(61 * time.Second)
			a, _ := c.Authenticate(ofOld)
			b, _ := c.Authenticate(ofNext)
			if (a != nil) != (ca == old.Leaf) || (b != nil) != (ca == next.Leaf) {
				t.Errorf("while the front trusts %s, the users are %v and %v", ca.Subject, a, b)
			}
		}
	})
}

func TestReplicasAddToThePublishedTrust(t *testing.T) {
	a, b := must(pki.NewCA("a")).Leaf, must(pki.NewCA("b")).Leaf
	data := map[string]any{clientCAKey: "damaged"}
	for _, ca := range []*x509.Certificate{a, b, a} {
		cas := []*x509.Certificate{ca}
		addTrust(data, Trust{ClientCAs: cas, Proxies: []auth.Proxy{{CAs: cas, Names: []string{ca.Subject.CommonName}}}})
	}
	clientCAs, p, err := readTrust(data)
	if got := fmt.Sprint(len(clientCAs), len(p.CAs), p.Names, p.UserHeaders, p.UIDHeaders, err); got != "2 2 [a b] [X-Remote-User] [] <nil>" {
		t.Errorf("got %s from %v", got, data)
	}
}

// Whatever the headers, a user is impersonated only with a check of each group.
func FuzzImpersonation(f *testing.F) {
	f.Add("system:serviceaccount:a:b", "system:masters", "Example.com%2fkey")
	f.Add("", "crew", "%")
	f.Fuzz(func(t *testing.T, user, group, key string) {
		h := http.Header{"Impersonate-User": {user}, "Impersonate-Group": {group}, "Impersonate-Extra-" + key: {"v"}}
		ways, err := Impersonation(release.Newest(), h, &auth.User{Name: "real"}, &auth.Request{Verb: "get", Path: "/api"})
		if (err != nil) != (user == "") || err == nil && len(ways) == 0 {
			t.Fatalf("Impersonation(%q) = %v, %v", h, ways, err)
		}
		for _, way := range ways {
			checksGroup := func(n Need) bool { return n.Resource == "groups" && n.Name == group && n.User.Name == "real" }
			if way.Acting.Name != user || !slices.ContainsFunc(way.Needs, checksGroup) {
				t.Errorf("Impersonation(%q) has the way %v", h, way)
			}
		}
	})
}
