package apiserver_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/net/websocket"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver"
)

// socket opens a watch over a WebSocket, with the token among the protocols as a browser sends it.
func (c *caller) socket(path, accept string) *websocket.Conn {
	c.t.Helper()
	client := c.RESTConfig()
	config, err := websocket.NewConfig("ws://localhost"+path, "http://localhost")
	check(c.t, err)
	config.Header.Set("Accept", accept)
	config.Protocol = []string{"base64url.bearer.authorization.k8s.io." + base64.RawURLEncoding.EncodeToString([]byte(client.BearerToken)), "other"}
	conn, err := client.Dial(c.t.Context(), "tcp", "localhost:80")
	check(c.t, err)
	c.t.Cleanup(func() { _ = conn.Close() })
	socket, err := websocket.NewClient(config, conn)
	check(c.t, err)
	if !slices.Equal(config.Protocol, []string{"other"}) {
		c.t.Errorf("the server chose the protocols %q", config.Protocol)
	}
	return socket
}

func TestAWatchOverAWebSocketSendsEachEventAsOneMessage(t *testing.T) {
	for _, accept := range []string{"application/json", "application/vnd.kubernetes.protobuf"} {
		synctest.Test(t, func(t *testing.T) {
			c, sizes := boot(t, apiserver.Config{}), []int{1, 2, 300_000}
			for i, size := range sizes {
				c.want(201, "POST", configMaps, fmt.Sprintf(`{"metadata":{"name":"c%d"},"data":{"k":%q}}`, i, strings.Repeat("x", size)))
			}
			socket := c.socket(configMaps+"?watch=1&timeoutSeconds=5", accept)
			var message []byte
			for i, size := range sizes {
				check(t, websocket.Message.Receive(socket, &message))
				var event metav1.WatchEvent
				if accept == "application/json" {
					check(t, json.Unmarshal(message, &event))
				} else {
					check(t, event.Unmarshal(message))
				}
				if event.Type != "ADDED" || len(event.Object.Raw) < size || !bytes.Contains(event.Object.Raw, fmt.Append(nil, "c", i)) {
					t.Errorf("%s: message %d is %.200q", accept, i, message)
				}
			}
			if err := websocket.Message.Receive(socket, &message); !errors.Is(err, io.EOF) {
				t.Errorf("the watch ended with %v", err)
			}
		})
	}
}

func TestAWebSocketEndsWithItsClientOrItsServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := boot(t, apiserver.Config{Limits: apiserver.Limits{Watches: 1}})
		c.want(400, "GET", configMaps+"?watch=1&limit=x", "", "Connection", "Upgrade", "Upgrade", "websocket")
		c.want(400, "GET", configMaps+"?watch=1", "", "Connection", "Upgrade", "Upgrade", "websocket") // it has no key
		synctest.Wait()
		_ = c.socket(configMaps+"?watch=1", "*/*").Close() // the server may have closed its side first
		synctest.Wait()
		c.socket(configMaps+"?watch=1", "*/*")
		c.want(201, "POST", configMaps, named("unread"))
		synctest.Wait()
		began := time.Now()
		check(t, c.Close())
		if waited := time.Since(began); waited != 0 {
			t.Errorf("Close waited %v for a client that does not read", waited)
		}
	})
}

func TestOptionsReachesOnlyAProxy(t *testing.T) {
	c := boot(t, withWorkloads())
	contains(t, c.want(404, "OPTIONS", inDefault+"pods/x/proxy/a", "").text, `pods \"x\" not found`)
	c.want(405, "OPTIONS", inDefault+"pods/x/exec", "")
	c.as("user").want(403, "OPTIONS", inDefault+"pods/x/proxy", "")
}

func TestDeprecatedAPIsShowInTheMetricsAndTheAuditLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		trail := &auditTrail{}
		config := apiserver.Config{Audit: apiserver.Audit{Log: trail, Policy: []byte(`{apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: Metadata}]}`)}}
		config.V1beta1CRDs = func(map[string]any) (apiserver.SchemaValidator, error) {
			return nil, errors.New("no definition is written")
		}
		c := boot(t, config)
		c.want(200, "GET", configMaps, "")
		if text := strings.Join(trail.take(), ""); strings.Contains(text, "deprecated") {
			t.Errorf("the log has %s", text)
		}
		c.want(200, "GET", "/apis/apiextensions.k8s.io/v1beta1/customresourcedefinitions", "")
		c.want(200, "GET", "/api/v1/componentstatuses", "")
		contains(t, strings.Join(trail.take(), ""), `"k8s.io/deprecated":"true","k8s.io/removed-release":"1.22"}`, `"k8s.io/deprecated":"true"}`)
		contains(t, c.want(200, "GET", "/metrics", "").text,
			`apiserver_requested_deprecated_apis{group="",removed_release="",resource="componentstatuses",subresource="",version="v1"} 1`,
			`removed_release="1.22",resource="customresourcedefinitions"`)
	})
}

func TestWhatRBACDoesNotAllowIsInTheDebugLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		trail := &auditTrail{}
		c := boot(t, apiserver.Config{Logger: slog.New(slog.NewTextHandler(trail, &slog.HandlerOptions{Level: slog.LevelDebug}))})
		c.as("ann").want(403, "GET", configMaps, "")
		contains(t, strings.Join(trail.take(), ""), `msg="RBAC: `, "user=ann", "verb=list", "resource=configmaps", "namespace=default")
	})
}

func TestAClientsTimeoutInsideAWebhookIs504(t *testing.T) {
	for _, hook := range [][2]string{{"Mutating", "Fail"}, {"Mutating", "Ignore"}, {"Validating", "Fail"}, {"Validating", "Ignore"}} {
		synctest.Test(t, func(t *testing.T) {
			var config apiserver.Config
			told := make(chan string, 1)
			config.ServiceHandlers = map[string]http.Handler{"*": http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				told <- r.URL.RawQuery
				<-r.Context().Done()
			})}
			c := boot(t, config, strings.Replace(hookConfig(hook[0], "configmaps", "h"), "sideEffects", "failurePolicy: "+hook[1]+", sideEffects", 1))
			c.want(504, "POST", configMaps+"?timeout=2500ms", named("a"))
			c.want(404, "GET", configMaps+"/a", "")
			if query := <-told; query != "timeout=3s" {
				t.Errorf("%v: the webhook was told %s", hook, query)
			}
		})
	}
}

func TestAWebhooksRetryAfterIsHeeded(t *testing.T) {
	for _, tc := range []struct {
		code               int
		retryAfter         string
		want, calls, takes int
	}{
		{429, "2", 201, 3, 4}, {503, "1", 201, 3, 2}, {400, "1", 500, 1, 0}, {503, "", 500, 1, 0}, {503, "60", 500, 1, 10}, {500, "0", 500, 11, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			var config apiserver.Config
			var calls atomic.Int64
			config.ServiceHandlers = map[string]http.Handler{"*": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if calls.Add(1) == 3 && tc.want == 201 {
					answering(0, `{"allowed":true}`).ServeHTTP(w, r)
					return
				}
				w.Header().Set("Retry-After", tc.retryAfter)
				w.WriteHeader(tc.code)
			})}
			c, began := boot(t, config, hookConfig("Validating", "configmaps", "h")), time.Now()
			c.want(tc.want, "POST", configMaps, named("a"))
			if took := time.Since(began); calls.Load() != int64(tc.calls) || took != time.Duration(tc.takes)*time.Second {
				t.Errorf("%+v: %d calls took %v", tc, calls.Load(), took)
			}
		})
	}
}

func TestUnreadBodiesDoNotBlockTheirConnection(t *testing.T) {
	t.Parallel()
	const held = 8
	arrived, release := make(chan struct{}, held), make(chan struct{})
	local := boot(t, apiserver.Config{TLS: localTLS(), Paths: map[string]http.Handler{"/held": http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		arrived <- struct{}{}
		<-release
	})}})
	config, _ := local.listen("127.0.0.1:0")
	c, large := local.through(config), `{"metadata":{"name":"a"},"data":{"k":"`+strings.Repeat("x", 900_000)+`"}}`
	c.want(200, "GET", "/version", "") // the other requests share its connection
	var requests sync.WaitGroup
	defer requests.Wait()
	defer close(release)
	for range held {
		requests.Go(func() { c.do("POST", "/held", large, "Content-Type", "application/json") })
		<-arrived
	}
	c.want(201, "POST", configMaps, large)
}
