package aggregate_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/auth"
)

func echoIdentity(w http.ResponseWriter, r *http.Request) {
	for name := range r.Header {
		if name == "User-Agent" || name == "Accept-Encoding" || name == "Audit-Id" || strings.HasPrefix(name, "X-Forwarded-") {
			delete(r.Header, name)
		}
	}
	_, _ = fmt.Fprint(w, r.Header)
}

func TestOnlyTheAuthenticatedIdentityIsPassedOn(t *testing.T) {
	r := startWith(t, echoIdentity)
	r.expect(widgets, "200 map[Sec-Websocket-Protocol:[v5] X-Remote-Extra-A.b%2fc%20d:[e] "+
		"X-Remote-Group:[system:masters system:authenticated] X-Remote-Uid:[7] X-Remote-User:[ann]]",
		"X-Remote-User", "root", "X-Remote-Group", "root", "X-Remote-Extra-Scopes", "all",
		"Sec-WebSocket-Protocol", "base64url.bearer.authorization.k8s.io.YQ, v5")
	r.expect(widgets, "200 map[X-Remote-Group:[system:masters system:authenticated] X-Remote-User:[bob]]",
		"Impersonate-User", "bob", "Impersonate-Group", "system:masters")
	r.as(auth.User{Name: "bob"}).expect(widgets, "403")
	r.as(auth.User{Name: " ann", Groups: []string{"system:masters"}}).expect(widgets, "cannot be passed on")
}

func TestRedirectsAndDotSegmentsAreRefused(t *testing.T) {
	r := startWith(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/api", http.StatusFound) })
	r.expect(widgets, "502")
	r.expect(widgets+"/a/../../secrets", "400")
}

func TestSlowServerCostsOnlyItsGroup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := startWith(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		codes := make(chan int, 120)
		for range cap(codes) {
			go func() {
				code := 0
				if response, err := r.open(t.Context(), "GET", widgets); err == nil {
					code, _ = response.StatusCode, response.Body.Close()
				}
				codes <- code
			}()
		}
		synctest.Wait()
		r.expect("/api/v1/namespaces", "200")
		count := map[int]int{}
		for range cap(codes) {
			count[<-codes]++
		}
		if count[http.StatusGatewayTimeout] != 100 || count[http.StatusTooManyRequests] != 20 {
			t.Errorf("answers = %v, want 100 timeouts and 20 refusals", count)
		}
	})
}

func TestWatchStreamsAndEndsWithTheServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := startWith(t, func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(time.Hour)
			_, _ = io.WriteString(w, "event\n")
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		})
		response, err := r.open(t.Context(), "GET", widgets+"?watch=1")
		r.check(err)
		defer func() { _ = response.Body.Close() }()
		if line, err := bufio.NewReader(response.Body).ReadString('\n'); line != "event\n" {
			t.Errorf("read %q, %v", line, err)
		}
		r.check(r.server.Close())
	})
}

func upgradeAndEcho(w http.ResponseWriter, _ *http.Request) {
	conn, stream, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer func() { _ = conn.Close() }()
	_, _ = io.WriteString(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n")
	_, _ = io.Copy(conn, stream)
}

func TestUpgrade(t *testing.T) {
	backend := httptest.NewTLSServer(withDiscovery(upgradeAndEcho))
	defer backend.Close()
	var config apiserver.Config
	config.ServiceAddresses = map[string]string{"default/backend": backend.Listener.Addr().String()}
	r := start(t, config)
	r.apply(register, "insecureSkipTLSVerify: true")
	front := httptest.NewServer(r.server)
	defer front.Close()
	r.host, r.client = front.URL, front.Client()

	response, err := r.open(t.Context(), "GET", widgets+"/w/console?timeout=1ns", // which would end any other request at once

		"Authorization", "Bearer "+r.server.RESTConfig().BearerToken, "Connection", "Upgrade", "Upgrade", "echo")
	r.check(err)
	defer func() { _ = response.Body.Close() }()
	stream, ok := response.Body.(io.ReadWriter)
	if !ok {
		t.Fatalf("the answer is %s", response.Status)
	}
	_, err = io.WriteString(stream, "hello\n")
	r.check(err)
	if line, err := bufio.NewReader(stream).ReadString('\n'); line != "hello\n" {
		t.Errorf("read %q, %v", line, err)
	}
}

// The address in the slice is not dialled: Dial leads every connection to the test's own backend.
func TestRoutingToEndpoints(t *testing.T) {
	backend := httptest.NewTLSServer(withDiscovery(echoIdentity))
	defer backend.Close()
	config := apiserver.Config{Kinds: workloads.Kinds(workloads.Options{})}
	config.RouteToEndpoints = true
	config.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		if address != "192.0.2.2:8443" {
			t.Errorf("dialled %s, want the ready endpoint", address)
		}
		return new(net.Dialer).DialContext(ctx, network, backend.Listener.Addr().String())
	}
	r := start(t, config)
	r.apply(register, "insecureSkipTLSVerify: true")
	const service = `{apiVersion: v1, kind: Service, metadata: {name: backend, namespace: default}, spec: {ports: [{name: https, port: %d}]}}`
	const slice = `{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4, ports: [{name: https, port: 8443}],
  metadata: {name: a, namespace: default, labels: {kubernetes.io/service-name: backend}},
  endpoints: [{addresses: [192.0.2.1], conditions: {ready: false}}, {addresses: [192.0.2.2], conditions: {ready: %t}}]}`
	r.awaitReason("ServiceNotFound")
	r.apply(service, 80)
	r.awaitReason("ServicePortError")
	r.apply(service, 443)
	r.awaitReason("EndpointsNotFound")
	r.apply(slice, false)
	r.awaitReason("MissingEndpoints")
	r.apply(slice, true)
	r.awaitReason("Passed")
	r.expect(widgets, "X-Remote-User:[ann]")
}

// awaitReason gives up before the controller's timer could have done the work.
func (r *rig) awaitReason(reason string) {
	r.Helper()
	watch, err := r.open(r.Context(), "GET", apiServices+"?watch=1&timeoutSeconds=4&fieldSelector=metadata.name=v1.example.com")
	r.check(err)
	defer func() { _ = watch.Body.Close() }()
	events := bufio.NewScanner(watch.Body)
	for events.Scan() {
		if strings.Contains(events.Text(), `"reason":"`+reason+`"`) {
			return
		}
	}
	r.Fatalf("the reason never became %s", reason)
}

func TestDeletingANamespaceEmptiesItInExtensionServers(t *testing.T) {
	for _, oneByOne := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			extension := start(t, apiserver.Config{
				Kinds:  []kind.Kind{{Group: "example.com", Name: "Widget", Plural: "widgets", Namespaced: true, NoDeleteCollection: oneByOne, Versions: []kind.Version{{Name: "v1"}}}},
				Access: apiserver.Access{Authorizers: []auth.Authorizer{auth.AlwaysAllow()}},
			})
			var config apiserver.Config
			config.ServiceHandlers = map[string]http.Handler{"default/backend": extension.server}
			r := start(t, config)
			const namespace = `{apiVersion: v1, kind: Namespace, metadata: {name: team}}`
			const widget = `{apiVersion: example.com/v1, kind: Widget, metadata: {name: %s, namespace: %s, finalizers: [%s]}}`
			r.apply(register, "")
			r.apply(namespace)
			extension.apply(namespace)
			extension.apply(widget, "a", "team", "")
			extension.apply(widget, "b", "team", "example.com/wait")
			extension.apply(widget, "other", "default", "")

			r.do("DELETE", "/api/v1/namespaces/team")
			synctest.Wait()
			r.expect("/api/v1/namespaces/team", `widgets still has \"b\"`)
			extension.apply(widget, "b", "team", "")
			time.Sleep(time.Minute)
			r.expect("/api/v1/namespaces/team", "404")
			r.expect("/apis/example.com/v1/namespaces/team/widgets", `"items":[]`)
			r.expect(widgets, `"name":"other"`)
		})
	}
}
