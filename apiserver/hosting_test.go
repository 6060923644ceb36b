package apiserver_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/serve/memnet"
)

const hostedMaps = "/api/v1/namespaces/default/configmaps"

// host serves a server from an HTTP server that has short timeouts, and returns a caller who goes through that.
func host(c *caller, http2 bool) (*caller, *http.Server, *memnet.Listener) {
	var protocols http.Protocols
	protocols.SetHTTP1(!http2)
	protocols.SetUnencryptedHTTP2(http2)
	listener := memnet.Listen()
	web := &http.Server{Handler: c.Server, ReadTimeout: 5 * time.Second, WriteTimeout: 5 * time.Second, IdleTimeout: time.Hour, Protocols: &protocols}
	web.RegisterOnShutdown(c.Drain)
	go func() { _ = web.Serve(listener) }()
	transport := &http.Transport{DialContext: listener.Dial, Protocols: &protocols}
	c.t.Cleanup(func() {
		transport.CloseIdleConnections()
		check(c.t, web.Close())
	})
	return c.through(&rest.Config{Host: "http://hosted.invalid", BearerToken: c.RESTConfig().BearerToken, Transport: transport}), web, listener
}

func TestAWatchOutlastsTheHostsTimeouts(t *testing.T) {
	for _, http2 := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			c, _, _ := host(boot(t, apiserver.Config{}), http2)
			next := c.watch(hostedMaps + "?watch=1")
			time.Sleep(time.Minute)
			c.want(201, "POST", hostedMaps, named("late"))
			if event, _ := next(); event != "ADDED" {
				t.Errorf("with HTTP/2 %v, the event is %q", http2, event)
			}
		})
	}
}

func TestShutdownEndsWatchesAndLetsWritesFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
			if r.Name == "slow" {
				time.Sleep(2 * time.Second)
			}
			return nil
		})
		local := boot(t, apiserver.Config{Admission: []admission.Plugin{slow}})
		c, web, _ := host(local, false)
		watch, err := c.open("GET", hostedMaps+"?watch=1", "")
		check(t, err)
		defer func() { _ = watch.Body.Close() }()
		next := local.watch(hostedMaps + "?watch=1")
		written, ended := make(chan int, 1), make(chan error, 1)
		go func() {
			_, err := io.ReadAll(watch.Body)
			ended <- err
		}()
		go func() { written <- c.do("POST", hostedMaps, named("slow")).code }()
		synctest.Wait()

		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		check(t, web.Shutdown(ctx))
		check(t, <-ended)
		if code := <-written; code != 201 {
			t.Errorf("the write got %d", code)
		}
		if event, _ := next(); event != "ADDED" {
			t.Errorf("the watch in the process got %q", event)
		}
		local.want(500, "GET", "/readyz", "")
		later, _, _ := host(local, false)
		later.want(429, "GET", hostedMaps+"?watch=1", "")
		later.want(200, "GET", hostedMaps, "")
	})
}

func echoAfterUpgrade(w http.ResponseWriter, r *http.Request) {
	conn, buffered, err := w.(http.Hijacker).Hijack()
	if err != nil {
		return
	}
	defer func() { _ = conn.Close() }()
	_, _ = fmt.Fprintf(conn, "HTTP/1.1 101 Switching Protocols\r\nCredential: %s\r\n\r\n", r.Header.Get("Authorization"))
	_, _ = io.Copy(conn, buffered)
}

func TestAnUpgradedConnectionLastsUntilTheDrain(t *testing.T) {
	shell := kind.Subresource{Name: "shell", Verbs: []string{"get"}, Connect: func(_ context.Context, r *kind.Request) error {
		r.Handle(http.HandlerFunc(echoAfterUpgrade))
		return nil
	}}
	config := apiserver.Config{
		Kinds: []kind.Kind{{Group: "example.com", Name: "Box", Plural: "boxes", Versions: []kind.Version{{Name: "v1", Subresources: []kind.Subresource{shell}}}}},
		Paths: map[string]http.Handler{"/echo": http.HandlerFunc(echoAfterUpgrade)},
	}
	const upgrade = "Connection: Upgrade\r\nUpgrade: echo\r\n"
	for _, tc := range []struct{ path, header string }{{"/echo", upgrade}, {"/echo", ""}, {"/apis/example.com/v1/boxes/a/shell", upgrade}} {
		synctest.Test(t, func(t *testing.T) {
			c, _, listener := host(boot(t, config, "{apiVersion: example.com/v1, kind: Box, metadata: {name: a}}"), false)
			conn, err := listener.Dial(t.Context(), "", "")
			check(t, err)
			defer func(conn net.Conn) { _ = conn.Close() }(conn)
			_, err = fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer %s\r\n%s\r\n", tc.path, c.RESTConfig().BearerToken, tc.header)
			check(t, err)
			in := bufio.NewReader(conn)
			response, err := http.ReadResponse(in, nil)
			check(t, err)
			if response.StatusCode != 101 || response.Header.Get("Credential") != "" {
				t.Fatalf("%+v: got %d with %v", tc, response.StatusCode, response.Header)
			}
			time.Sleep(time.Hour)
			_, _ = fmt.Fprintln(conn, "hello")
			if line, err := in.ReadString('\n'); line != "hello\n" {
				t.Errorf("%+v: after an hour, the echo is %q, %v", tc, line, err)
			}
			c.Drain()
			if _, err := in.ReadByte(); !errors.Is(err, io.EOF) {
				t.Errorf("%+v: after the drain, a read gives %v", tc, err)
			}
		})
	}
}

func TestAProgramObservesItsServer(t *testing.T) {
	var listening atomic.Bool
	refused := make(chan string, 1)
	c := boot(t, apiserver.Config{
		ReadyChecks: map[string]func(context.Context) error{"dns": func(context.Context) error {
			if !listening.Load() {
				return errors.New("no listener")
			}
			return nil
		}},
		OnUnauthorized: func(r *http.Request, cause error) {
			refused <- fmt.Sprintf("%s [%s] %v", apiserver.RequestOf(r).Resource, r.Header.Get("Authorization"), cause)
		},
	})
	contains(t, c.want(500, "GET", "/readyz", "").text, "[-]dns failed")
	contains(t, c.want(500, "GET", "/readyz/dns", "").text, "no listener")
	c.want(200, "GET", "/livez", "")
	listening.Store(true)
	c.want(200, "GET", "/readyz", "")

	c.anonymous().want(401, "GET", hostedMaps, "", "Authorization", "Bearer wrong")
	contains(t, <-refused, "configmaps [] Unauthorized: ")

	registry := prometheus.NewRegistry()
	registry.MustRegister(c.Metrics())
	families, err := registry.Gather()
	check(t, err)
	contains(t, fmt.Sprint(families), "apiserver_request_total", `"401"`)

	for _, name := range []string{"ping", "a/b", ""} {
		_, err := apiserver.New(apiserver.Config{ReadyChecks: map[string]func(context.Context) error{name: context.Cause}})
		contains(t, fmt.Sprint(err), fmt.Sprintf("in ReadyChecks, %q", name))
	}
}

func TestAStreamThatTakesWritesIsAdmitted(t *testing.T) {
	upload := kind.Subresource{Name: "upload", Verbs: []string{"update"}, Connect: func(context.Context, *kind.Request) error { return nil }}
	c := boot(t, apiserver.Config{
		Kinds: []kind.Kind{{Group: "example.com", Name: "Box", Plural: "boxes", Versions: []kind.Version{{Name: "v1", Subresources: []kind.Subresource{upload}}}}},
		Admission: []admission.Plugin{admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
			if r.Operation == admission.Connect {
				return errors.New("no uploads")
			}
			return nil
		})},
	}, "{apiVersion: example.com/v1, kind: Box, metadata: {name: a}}")
	contains(t, c.do("PUT", "/apis/example.com/v1/boxes/a/upload", "{}").text, "no uploads")
}
