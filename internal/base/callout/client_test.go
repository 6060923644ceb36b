package callout

import (
	"context"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func hook() Endpoint {
	return Endpoint{Service: Service{Namespace: "ops", Name: "hook", Port: 443, Path: "/a/"}}
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	_, _ = fmt.Fprintf(w, "%s %s %s %s", r.Host, r.RequestURI, r.Header.Get("Authorization"), body)
}

func newClient(t *testing.T, o Options) *Client {
	c := New(o)
	t.Cleanup(c.Close)
	return c
}

func post(t *testing.T, c *Client, e Endpoint) (string, error) {
	reply, err := c.Post(t.Context(), Call{Endpoint: e, Timeout: 5 * time.Second, Body: []byte("{}")})
	return string(reply), err
}

func serveTLS(t *testing.T, h http.HandlerFunc) (*httptest.Server, []byte) {
	s := httptest.NewUnstartedServer(h)
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
	s.StartTLS()
	t.Cleanup(s.Close)
	return s, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw})
}

func TestPostToAURL(t *testing.T) {
	s, ca := serveTLS(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, len(r.TLS.PeerCertificates), " ")
		echo(w, r)
	})
	c := newClient(t, Options{})
	reply, err := c.Post(t.Context(), Call{
		Endpoint: Endpoint{URL: s.URL + "//a/", CABundle: ca}, Timeout: 5 * time.Second, Body: []byte("{}"),
		Credentials: func(string) (Credentials, error) {
			return Credentials{Certificate: &s.TLS.Certificates[0], Authorization: "Bearer x"}, nil
		},
	})
	if want := "1 " + s.Listener.Addr().String() + " /a?timeout=5s Bearer x {}"; string(reply) != want || err != nil {
		t.Errorf("Post = %q, %v; want %q", reply, err, want)
	}
	if _, err := post(t, c, Endpoint{URL: s.URL}); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("without the bundle, Post = %v", err)
	}
	if _, err := post(t, c, Endpoint{URL: s.URL, CABundle: []byte("\n")}); !errors.Is(err, ErrCABundle) {
		t.Errorf("with a placeholder for a bundle, Post = %v", err)
	}
}

func TestAServiceMustShowItsOwnName(t *testing.T) {
	s, ca := serveTLS(t, echo)
	c, e := newClient(t, Options{Addresses: map[string]string{"ops/hook": s.Listener.Addr().String()}}), hook()
	e.CABundle = ca
	if _, err := post(t, c, e); err == nil || !strings.Contains(err.Error(), "not hook.ops.svc") {
		t.Errorf("with a certificate for another name, Post = %v", err)
	}
	e.Insecure = true
	if reply, err := post(t, c, e); reply != "hook.ops.svc:443 /a?timeout=5s  {}" {
		t.Errorf("Post = %q, %v", reply, err)
	}
}

func TestOrderOfResolution(t *testing.T) {
	o := Options{
		Handlers:     map[string]http.Handler{"ops/hook": http.HandlerFunc(echo), AnyService: http.NotFoundHandler()},
		Resolve:      func(context.Context, string, string, int32) (string, error) { return "resolved.test:1", nil },
		Addresses:    map[string]string{"ops/hook": "listed.test:2"},
		ExternalName: func(string, string) string { return "external.test" },
		DialService: func(_ context.Context, _, address string) (net.Conn, error) {
			return nil, errors.New("asked for " + address)
		},
	}
	for _, step := range []struct {
		want string
		drop func()
	}{
		{"hook.ops.svc:443 /a?timeout=5s  {}", func() { delete(o.Handlers, "ops/hook") }},
		{"asked for resolved.test:1", func() { o.Resolve = func(context.Context, string, string, int32) (string, error) { return "", nil } }},
		{"asked for listed.test:2", func() { o.Addresses = nil }},
		{"asked for external.test:443", func() { o.ExternalName = nil }},
		{"could not find the requested resource", func() { o.Handlers = nil }},
		{"--service-address=ops/hook=HOST:PORT", func() {}},
	} {
		if got := fmt.Sprint(post(t, newClient(t, o), hook())); !strings.Contains(got, step.want) {
			t.Errorf("Post = %q, want %q in it", got, step.want)
		}
		step.drop()
	}
}

func TestBadReplies(t *testing.T) {
	for want, h := range map[string]http.HandlerFunc{
		"the reply is longer than": func(w http.ResponseWriter, _ *http.Request) {
			for chunk, err := make([]byte, 1<<20), error(nil); err == nil; {
				_, err = w.Write(chunk)
			}
		},
		"context deadline exceeded": func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, "{")
			<-r.Context().Done()
		},
		"another host is not followed": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "https://elsewhere.test/", http.StatusTemporaryRedirect)
		},
		`an error on the server ("sorry")`: func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "sorry", http.StatusInternalServerError) },
		"its own words": func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, `{"kind":"Status","status":"Failure","message":"its own words"}`, http.StatusConflict)
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			c := newClient(t, Options{Handlers: map[string]http.Handler{"ops/hook": h}})
			if _, err := post(t, c, hook()); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("Post = %v, want %q in it", err, want)
			}
		})
	}
}

func TestCloseEndsCallsAndWaitsForHandlers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var returned bool
		c := New(Options{Handlers: map[string]http.Handler{"ops/hook": http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			<-r.Context().Done()
			time.Sleep(time.Second)
			returned = true
		})}})
		failed := make(chan error, 1)
		go func() { _, err := post(t, c, hook()); failed <- err }()
		synctest.Wait()
		c.Close()
		if !returned || <-failed == nil {
			t.Error("Close returned before the handler, or the call succeeded")
		}
		if _, err := post(t, c, hook()); err == nil {
			t.Error("a call after Close succeeded")
		}
	})
}

func TestTransportsAreReusedAndBounded(t *testing.T) {
	c := newClient(t, Options{})
	transport := func(port int) http.RoundTripper {
		rt, _, err := c.Transport(t.Context(), Endpoint{URL: fmt.Sprint("https://127.0.0.1:", port)}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return rt
	}
	first, second := transport(1), transport(2)
	for port := 3; port < 2*maxTransports; port++ {
		transport(port)
		if transport(1) != first {
			t.Fatalf("after %d destinations the transport in use is gone", port)
		}
	}
	if transport(2) == second {
		t.Error("a transport that was not in use has been kept past the bound")
	}
}
