package apiserver_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/pki"
)

// leaveUnread sends a GET, and reads no more than the start of its reply.
func (c *caller) leaveUnread(code int, path string) *http.Response {
	c.t.Helper()
	response, err := c.open("GET", path, "")
	check(c.t, err)
	c.t.Cleanup(func() { _ = response.Body.Close() })
	if response.StatusCode != code {
		c.t.Fatalf("GET %.60s: got %s, want %d", path, response.Status, code)
	}
	return response
}

func TestClientsWithoutRightsHoldNoSeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := withWorkloads()
		config.Limits = apiserver.Limits{Reads: 1, Writes: -1, Watches: 1}
		admin, long := boot(t, config), strings.Repeat("a", 50_000)
		stranger := admin.anonymous()
		stranger.leaveUnread(403, inDefault+"pods/"+long+"/log")
		stranger.leaveUnread(403, inDefault+"pods/"+long)
		stranger.leaveUnread(200, "/livez?verbose&exclude="+long)
		admin.as("user").want(200, "GET", "/api", "")
		admin.want(200, "GET", configMaps+"?watch=1&timeoutSeconds=1", "")
	})
}

func TestHealthAnswersWhenEverySeatIsTaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := apiserver.Config{Limits: apiserver.Limits{Reads: 1, Writes: -1}}
		config.Authorizers = []auth.Authorizer{auth.AuthorizerFunc(allowAll)}
		c := boot(t, config)
		go c.as("user").do("GET", configMaps+"?resourceVersion=1000000", "")
		synctest.Wait()
		c.anonymous().want(429, "GET", "/version?timeout=1s", "")
		for _, path := range []string{"/livez", "/readyz", "/healthz"} {
			c.anonymous().want(200, "GET", path, "")
		}
	})
}

func TestARefusalThatIsNotReadIsCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, long := boot(t, apiserver.Config{Limits: apiserver.Limits{Watches: 1}}), strings.Repeat("a", 50_000)
		refusals := []*http.Response{
			c.leaveUnread(400, configMaps+"?watch=1&limit="+long),
			c.anonymous().leaveUnread(403, "/api/v1/watch/namespaces/"+long),
		}
		time.Sleep(11 * time.Second)
		c.want(200, "GET", configMaps+"?watch=1&timeoutSeconds=1", "")
		for _, response := range refusals {
			if _, err := io.ReadAll(response.Body); err == nil {
				t.Errorf("the server was still waiting to send the %s", response.Status)
			}
		}
	})
}

func TestAWatchEndsWhenItsUserLosesAccess(t *testing.T) {
	for _, lost := range []string{"token", "role"} {
		synctest.Test(t, func(t *testing.T) {
			var revoked atomic.Bool
			var config apiserver.Config
			config.Authenticators = []auth.Authenticator{auth.AuthenticatorFunc(func(*http.Request) (*auth.User, error) {
				if revoked.Load() && lost == "token" {
					return nil, nil
				}
				return &auth.User{Name: "ann"}, nil
			})}
			config.Authorizers = []auth.Authorizer{auth.AuthorizerFunc(func(ctx context.Context, r *auth.Request) (auth.Decision, error) {
				if r.User.Name != "ann" || revoked.Load() && lost == "role" {
					return auth.Decision{}, nil
				}
				return allowAll(ctx, r)
			})}
			admin := boot(t, config)
			next := admin.anonymous().watch(inDefault + "secrets?watch=1")
			for i, want := range []string{"ADDED", ""} {
				time.Sleep(11 * time.Second)
				admin.want(201, "POST", inDefault+"secrets", named(fmt.Sprint("s", i)))
				if got, _ := next(); got != want {
					t.Errorf("%s: event %d is %q, want %q", lost, i, got, want)
				}
				revoked.Store(true)
			}
		})
	}
}

func TestHandlersSeeNoCredentialAndNoClaimedIdentity(t *testing.T) {
	ca, err := pki.NewCA("proxy")
	check(t, err)
	show := func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("User-Agent")
		_, _ = fmt.Fprintln(w, apiserver.RequestOf(r).User.Name, r.Header)
	}
	config := apiserver.Config{
		Paths: map[string]http.Handler{"/own": http.HandlerFunc(show)},
		Middleware: func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				show(w, r)
				next.ServeHTTP(w, r)
			})
		},
	}
	config.Proxy = &auth.Proxy{CAs: []*x509.Certificate{ca.Leaf}, UserHeaders: []string{"x-who"}, ExtraHeaderPrefixes: []string{"x-more-"}}
	got := boot(t, config).want(200, "GET", "/own", "", "Impersonate-User", "bob", "Impersonate-Group", "system:masters", "Impersonate-Extra-A", "b",
		"X-Remote-User", "root", "X-Remote-Extra-A", "b", "X-Who", "root", "X-More-A", "b", "X-Other", "kept",
		"Sec-WebSocket-Protocol", "base64url.bearer.authorization.k8s.io.YQ, v5").text
	if want := strings.Repeat("bob map[Sec-Websocket-Protocol:[v5] X-Other:[kept]]\n", 2); got != want {
		t.Errorf("the middleware and the handler saw\n%swant\n%s", got, want)
	}
}

func TestATLSConfigForEachClientIsCompletedToo(t *testing.T) {
	ca, err := pki.NewCA("users")
	check(t, err)
	certificate, err := pki.Client(&ca, time.Hour, "ann")
	check(t, err)
	own := localTLS().Clone()
	config := apiserver.Config{TLS: &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return own, nil }}}
	config.ClientCAs = []*x509.Certificate{ca.Leaf}
	local := boot(t, config)
	remote, stop := local.listen("127.0.0.1:0")
	remote.BearerToken = ""
	remote.Transport.(*http.Transport).TLSClientConfig.Certificates = []tls.Certificate{certificate}
	response, err := local.through(remote).open("GET", "/api", "")
	check(t, err)
	check(t, response.Body.Close())
	if response.StatusCode != http.StatusOK || response.ProtoMajor != 2 {
		t.Errorf("got %s in %s, want 200 in HTTP/2", response.Status, response.Proto)
	}
	check(t, stop())
	if own.ClientAuth != tls.NoClientCert || own.NextProtos != nil {
		t.Error("the program's own configuration was changed")
	}
}

const (
	password      = "aHVudGVyMg=="
	guardedSecret = `{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: default, labels: {}}, data: {password: ` + password + `}}`
)

func TestRefusalsKeepObjectsOutOfTheAuditLog(t *testing.T) {
	const policy = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: p}, spec: {
  matchConstraints: {resourceRules: [{operations: [UPDATE], apiGroups: [""], apiVersions: [v1], resources: [secrets]}]},
  validations: [{expression: "false", messageExpression: "string(object.data.password)"}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: b}, spec: {policyName: p, validationActions: [Deny, Audit]}}`
	for _, level := range []string{"Metadata", "Request", "RequestResponse"} {
		synctest.Test(t, func(t *testing.T) {
			trail, config := &auditTrail{}, withWorkloads()
			config.Audit = apiserver.Audit{Log: trail, Policy: []byte(`{apiVersion: audit.k8s.io/v1, kind: Policy, omitStages: [RequestReceived], rules: [{level: ` + level + `}]}`)}
			config.ServiceHandlers = map[string]http.Handler{"*": answering(0, `{"status":{"reason":"`+password+`"}}`)}
			c := boot(t, config, guardedSecret)
			expect := func(shown bool, parts ...string) {
				t.Helper()
				line := strings.Join(trail.take(), "")
				if strings.Contains(line, password) != shown {
					t.Errorf("at the level %s the event is %s", level, line)
				}
				contains(t, line, parts...)
			}
			whole := level == "RequestResponse"

			contains(t, c.want(422, "PATCH", inDefault+"secrets/s", `{"type":1}`).text, password)
			expect(whole, `"code":422`, `"reason":"Invalid"`)
			check(t, c.apply(policy))
			contains(t, c.want(422, "PATCH", inDefault+"secrets/s", `{"data":{"a":""}}`).text, password)
			expect(whole, "ValidatingAdmissionPolicy 'p' with binding 'b' denied request", `\"expressionIndex\":0`)
			check(t, c.apply(hookConfig("Validating", "secrets", "hook")))
			contains(t, c.want(400, "DELETE", inDefault+"secrets/s", "").text, password)
			expect(whole, `hook.example.com\" denied the request`)
			c.anonymous().want(403, "GET", inDefault+"secrets/s", "")
			expect(false, "cannot get resource")

			check(t, c.apply(`{apiVersion: v1, kind: Namespace, metadata: {name: n1, labels: {pod-security.kubernetes.io/audit: baseline}}}`))
			c.want(201, "POST", "/api/v1/namespaces/n1/podtemplates",
				`{metadata: {name: a}, template: {spec: {containers: [{name: a, image: a, securityContext: {capabilities: {add: ["`+password+`"]}}}]}}}`)
			expect(level != "Metadata", `would violate PodSecurity \"baseline:latest\"`)
		})
	}
}

func TestRefusalsKeepObjectsOutOfTheServersLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		trail := &auditTrail{}
		quote := admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
			if r.Operation == admission.Delete && r.Resource.Resource == "secrets" {
				return apierrors.NewBadRequest(fmt.Sprint("keeping ", r.OldObject))
			}
			return nil
		})
		config := apiserver.Config{Logger: slog.New(slog.NewTextHandler(trail, nil)), Admission: []admission.Plugin{quote}}
		config.ServiceHandlers = map[string]http.Handler{"*": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			review, _ := io.ReadAll(r.Body)
			http.Error(w, "cannot read "+string(review), http.StatusInternalServerError)
		})}
		c := boot(t, config, strings.Replace(hookConfig("Validating", "secrets", "echo"), "sideEffects", "failurePolicy: Ignore, sideEffects", 1))
		check(t, c.apply(strings.Replace(guardedSecret, "labels: {}", "ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: gone, uid: gone}]", 1)))
		text := strings.Join(trail.take(), "")
		contains(t, text, "echo.example.com", "500", "BadRequest")
		if strings.Contains(text, password) {
			t.Errorf("the log has the Secret's data: %s", text)
		}
	})
}

func TestOnlyASubresourceThatConnectsOutlastsTheTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := func(ctx context.Context) error {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(time.Hour):
				return apierrors.NewBadRequest("late")
			}
		}
		thing := kind.Kind{Group: "example.com", Name: "Thing", Plural: "things", Versions: []kind.Version{{Name: "v1", Subresources: []kind.Subresource{{
			Name: "exec", Input: &kind.Kind{Group: "example.com", Name: "Command", Versions: []kind.Version{{Name: "v1"}}},
			Create: func(ctx context.Context, _ *kind.Request) (kind.Object, error) { return nil, slow(ctx) },
		}, {
			Name: "console", Verbs: []string{"get"}, Connect: func(ctx context.Context, _ *kind.Request) error { return slow(ctx) },
		}}}}}
		c := boot(t, apiserver.Config{Kinds: []kind.Kind{thing}}, `{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}}`)
		c.want(504, "POST", "/apis/example.com/v1/things/a/exec", `{"apiVersion":"example.com/v1","kind":"Command"}`)
		c.want(400, "GET", "/apis/example.com/v1/things/a/console", "")
	})
}

func TestAdmissionSeesTheParametersThatASubresourceDeclares(t *testing.T) {
	config := withWorkloads()
	config.Admission = []admission.Plugin{admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
		if r.Operation == admission.Connect {
			return apierrors.NewBadRequest(fmt.Sprint(r.Object))
		}
		return nil
	})}
	c := boot(t, config)
	for subresource, want := range map[string]string{
		"exec":        "command:[ls -l] container:c kind:PodExecOptions stdin:true]",
		"attach":      "container:c kind:PodAttachOptions stdin:true]",
		"portforward": "kind:PodPortForwardOptions ports:[80 443]]",
		"proxy":       "kind:PodProxyOptions path:/p]",
	} {
		a := c.want(400, "POST", inDefault+"pods/a/"+subresource+"?command=ls&command=-l&container=c&stdin=1&tty=false&ports=80,443&path=/p", "")
		contains(t, a.text, "map[apiVersion:v1 "+want)
	}
}
