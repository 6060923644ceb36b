package apiserver_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

func TestHealthPaths(t *testing.T) {
	admin := boot(t, apiserver.Config{})
	for path, want := range map[string]string{
		"/healthz": "ok", "/livez": "ok", "/readyz": "ok",
		"/readyz?verbose":                     "[+]ping ok\n[+]etcd ok\n[+]shutdown ok\nreadyz check passed\n",
		"/livez?verbose&exclude=ping,nope%0A": "[+]ping excluded: ok\nwarn: some health checks cannot be excluded: no matches for \"nope\"\nlivez check passed\n",
	} {
		if got := admin.anonymous().want(200, "GET", path, "").text; got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	admin.want(200, "GET", "/readyz/shutdown", "")
	admin.want(404, "GET", "/readyz/nope", "")
	const components = "/api/v1/componentstatuses"
	contains(t, admin.want(200, "GET", components, "").text, `"ComponentStatusList"`, `"name":"etcd-0"`, `"status":"True"`)
	contains(t, admin.want(200, "GET", components+"?fieldSelector=metadata.name=other", "").text, `"items":[]`)
	contains(t, admin.want(200, "GET", components, "", "Accept", "application/vnd.kubernetes.protobuf").text, "etcd-0")
	if admin.apply(`{apiVersion: v1, kind: ComponentStatus, metadata: {name: a}}`) == nil {
		t.Error("a manifest stored a ComponentStatus")
	}
}

func TestOperatorsPathsNeedTheirRights(t *testing.T) {
	admin := boot(t, apiserver.Config{Paths: map[string]http.Handler{"/debug/pprof": http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})}},
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: paths}, rules: [{verbs: [get], nonResourceURLs: ["*"]}]}`,
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: paths},
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: paths}, subjects: [{kind: User, name: monitor}]}`)
	for path, monitor := range map[string]int{"/metrics": 200, "/debug/pprof": 200, "/debug/pprof/heap": 200, "/backup": 403} {
		admin.anonymous().want(403, "GET", path, "")
		admin.as("nobody").want(403, "GET", path, "")
		admin.as("monitor").want(monitor, "GET", path, "")
		admin.want(200, "GET", path, "")
	}
}

func TestRequestsBeyondALimitGet429(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		config := apiserver.Config{Limits: apiserver.Limits{Reads: 1, Writes: 1, Watches: 1}, Admission: []admission.Plugin{stall(release)}}
		config.Authorizers = []auth.Authorizer{auth.AuthorizerFunc(allowAll)}
		admin := boot(t, config)
		c := admin.as("user")
		go c.do("GET", configMaps+"?watch=1&timeoutSeconds=5", "")
		synctest.Wait()
		go c.do("POST", configMaps, named("slow"))
		go c.do("GET", configMaps+"?resourceVersion=1000000", "")
		synctest.Wait()
		requests := [][3]string{
			{"POST", configMaps + "?dryRun=All&timeout=2s", named("a")}, {"GET", configMaps + "?timeout=2s"}, {"GET", configMaps + "?watch=1&timeoutSeconds=1"},
		}
		for _, r := range requests {
			if a := c.want(429, r[0], r[1], r[2]); a.header.Get("Retry-After") != "1" || a.object()["reason"] != "TooManyRequests" {
				t.Errorf("%v: got %v %s", r, a.header, a.text)
			}
		}
		admin.want(201, "POST", configMaps, named("b"))
		contains(t, admin.want(200, "GET", "/metrics", "").text, `apiserver_current_inflight_requests{request_kind="mutating"} 1`)

		close(release)
		time.Sleep(6 * time.Second)
		for i, code := range []int{201, 200, 200} {
			c.want(code, requests[i][0], requests[i][1], requests[i][2])
		}
	})
}

func TestARequestEndsAtItsTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := boot(t, apiserver.Config{Limits: apiserver.Limits{RequestTimeout: 20 * time.Second}, Admission: []admission.Plugin{stall(nil)}})
		next := c.watch(configMaps + "?watch=1")
		for query, want := range map[string]time.Duration{"": 20 * time.Second, "?timeout=2s": 2 * time.Second, "?timeout=1h": 20 * time.Second} {
			began := time.Now()
			c.want(504, "POST", configMaps+query, named("slow"))
			if time.Since(began) != want {
				t.Errorf("%q: ended after %v, want %v", query, time.Since(began), want)
			}
		}
		c.want(400, "GET", configMaps+"?timeout=soon", "")
		c.want(201, "POST", configMaps, named("quick"))
		_, event := next()
		contains(t, event.text, `"name":"quick"`)
	})
}

func TestAWatcherThatDoesNotReadLosesItsSeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := boot(t, apiserver.Config{Limits: apiserver.Limits{Watches: 1}})
		c.watch(configMaps + "?watch=1")
		c.want(201, "POST", configMaps, `{"metadata":{"name":"a"},"data":{"k":"`+strings.Repeat("x", 100_000)+`"}}`)
		c.want(429, "GET", configMaps+"?watch=1", "")
		time.Sleep(61 * time.Second)
		c.watch(configMaps + "?watch=1")
	})
}

func TestShutdownIsDelayedAndThenDrains(t *testing.T) {
	t.Parallel()
	entered, release := make(chan struct{}), make(chan struct{})
	announce := admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
		if r.Name == "slow" {
			close(entered)
		}
		return nil
	})
	local := boot(t, apiserver.Config{TLS: localTLS(), Limits: apiserver.Limits{ShutdownDelay: time.Second}, Admission: []admission.Plugin{announce, stall(release)}})
	config, stop := local.listen("127.0.0.1:0")
	c := local.through(config)
	next := c.watch(inDefault + "secrets?watch=1")
	written, stopped := make(chan answer, 1), make(chan error, 1)
	go func() { written <- c.do("POST", configMaps, named("slow")) }()
	<-entered

	began := time.Now()
	go func() { stopped <- stop() }()
	ready := c.do("GET", "/readyz", "")
	for ready.code == 200 {
		ready = c.do("GET", "/readyz", "")
	}
	contains(t, ready.text, "[-]shutdown failed")
	if kind, _ := next(); kind != "" || time.Since(began) < time.Second {
		t.Errorf("the watch got %q after %v, want its end after the delay", kind, time.Since(began))
	}
	close(release)
	if a := <-written; a.code != 201 {
		t.Errorf("the write in flight got %d %s", a.code, a.text)
	}
	check(t, <-stopped)
}

func TestMetricsHaveTheReferencesNamesAndBoundedLabels(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := boot(t, apiserver.Config{}, gadgetCRD)
		c.want(201, "POST", gadgets, gadget("a", ""))
		c.watch(gadgets + "?watch=1")
		scrape := func(round int) string {
			for _, path := range []string{"/x%d", "/apis/x%d/v1/things", "/api/v%d0/pods", "/api/v1/x%d", gadgets + "/a/x%d", "/api/v1/namespaces/x%d/secrets/x?dryRun=%d"} {
				for _, method := range []string{"GET", fmt.Sprint("X", round)} {
					c.do(method, strings.ReplaceAll(path, "%d", fmt.Sprint(round)), "")
				}
			}
			synctest.Wait()
			return c.want(200, "GET", "/metrics", "").text
		}
		scrape(0)
		first, second := scrape(1), scrape(2)
		contains(t, second,
			`apiserver_request_total{code="201",component="apiserver",dry_run="",group="example.com",resource="gadgets",scope="resource",subresource="",verb="POST",version="v1"} 1`,
			`apiserver_longrunning_requests{component="apiserver",group="example.com",resource="gadgets",scope="namespace",subresource="",verb="WATCH",version="v1"} 1`,
			`apiserver_storage_objects{resource="gadgets.example.com"} 1`, "apiserver_request_duration_seconds_bucket{", "go_goroutines ")
		if a, b := strings.Count(first, "\napiserver_"), strings.Count(second, "\napiserver_"); a != b {
			t.Errorf("names that clients made up turned %d series into %d", a, b)
		}
	})
}

// hookConfig configures a webhook for some resources at each of the services.
func hookConfig(kind, resources string, services ...string) string {
	for i, s := range services {
		services[i] = fmt.Sprintf(`{name: %s.example.com, clientConfig: {service: {namespace: default, name: %[1]s}}, sideEffects: None,
    admissionReviewVersions: [v1beta1], rules: [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: [%q]}]}`, s, resources)
	}
	return fmt.Sprintf("{apiVersion: admissionregistration.k8s.io/v1, kind: %sWebhookConfiguration, metadata: {name: hooks}, webhooks: [%s]}", kind, strings.Join(services, ","))
}

func answering(after time.Duration, response string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(after)
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"response":%s}`, response)
	})
}

func TestValidatingWebhooksAreCalledInParallel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var config apiserver.Config
		config.ServiceHandlers = map[string]http.Handler{
			"default/a": answering(3*time.Second, `{"allowed":true}`), "default/b": answering(2*time.Second, `{}`), "default/c": answering(time.Second, `{}`),
		}
		c, began := boot(t, config, hookConfig("Validating", "configmaps", "a", "b", "c")), time.Now()
		contains(t, c.want(400, "POST", configMaps, named("a")).text, `b.example.com\" denied`)
		if time.Since(began) != 3*time.Second {
			t.Errorf("the calls took %v, want as long as the slowest", time.Since(began))
		}
		contains(t, c.want(200, "GET", "/metrics", "").text,
			`apiserver_admission_webhook_rejection_count{error_type="no_error",name="b.example.com",operation="CREATE",rejection_code="400",type="validating"} 1`)
	})
}

func TestABrokenWebhookCanBeRemoved(t *testing.T) {
	for _, kind := range []string{"Mutating", "Validating"} {
		var config apiserver.Config
		config.ServiceHandlers = map[string]http.Handler{"*": http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("a mistake") })}
		c := boot(t, config, hookConfig(kind, "*/*", "broken"))
		contains(t, c.want(500, "POST", configMaps, named("a")).text, "failed calling webhook")
		c.want(200, "DELETE", "/apis/admissionregistration.k8s.io/v1/"+strings.ToLower(kind)+"webhookconfigurations/hooks", "")
		c.want(201, "POST", configMaps, named("a"))
	}
}

// An auditTrail is an audit log that a test can read meanwhile.
type auditTrail struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (a *auditTrail) Write(line []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.text.Write(line)
}

// take returns the lines that are new.
func (a *auditTrail) take() []string {
	synctest.Wait()
	a.mu.Lock()
	defer a.mu.Unlock()
	defer a.text.Reset()
	return slices.Collect(strings.Lines(a.text.String()))
}

func TestTheAuditLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		trail := &auditTrail{}
		config := apiserver.Config{Audit: apiserver.Audit{Log: trail, Policy: []byte(`{apiVersion: audit.k8s.io/v1, kind: Policy, rules: [
  {level: None, namespaces: [none]}, {level: Request, namespaces: [request]}, {level: RequestResponse, namespaces: [both]}, {level: Metadata}]}`)}}
		config.ServiceHandlers = map[string]http.Handler{"*": answering(0, // adds data
			`{"allowed":true,"auditAnnotations":{"why":"because"},"patch":"W3sib3AiOiJhZGQiLCJwYXRoIjoiL2RhdGEiLCJ2YWx1ZSI6eyJrIjoiYWRkZWQifX1d"}`)}
		c := boot(t, config, hookConfig("Mutating", "configmaps", "hook"))
		for namespace, want := range map[string][2]bool{"none": {}, "metadata": {}, "request": {true}, "both": {true, true}} {
			c.want(201, "POST", "/api/v1/namespaces", named(namespace))
			trail.take()
			reply := c.want(201, "POST", "/api/v1/namespaces/"+namespace+"/configmaps", named("a"), "User-Agent", `a"b`)
			lines := trail.take()
			if namespace == "none" && len(lines) == 0 {
				continue
			} else if namespace == "none" || len(lines) != 2 {
				t.Fatalf("%s: the log has %q", namespace, lines)
			}
			contains(t, lines[0], `"stage":"RequestReceived"`, `"auditID":"`+reply.header.Get("Audit-Id")+`"`, `"userAgent":"a\"b"`)
			contains(t, lines[1], `"stage":"ResponseComplete"`, `"username":"admin"`, `"name":"a"`, `"code":201`, `"authorization.k8s.io/decision":"allow"`,
				`"hook.example.com/why":"because"`, `"mutation.webhook.admission.k8s.io/round_0_index_0"`)
			event := answer{text: lines[1]}.object()
			got := [2]bool{event["requestObject"] != nil, jsonx.String(event, "responseObject", "data", "k") == "added"}
			if got != want || strings.Contains(lines[1], "added") != want[0] {
				t.Errorf("%s: the event is %s", namespace, lines[1])
			}
		}

		c.want(200, "GET", "/api/v1/namespaces/both/configmaps", "")
		contains(t, trail.take()[1], `"kind":"ConfigMapList"`, `"k":"added"`)
		c.want(403, "GET", configMaps, "", "Impersonate-User", "bob")
		contains(t, trail.take()[1], `"impersonatedUser":{"username":"bob"`, `"authorization.k8s.io/decision":"forbid"`)
		c.want(200, "GET", configMaps+"?watch=1&timeoutSeconds=1", "")
		contains(t, trail.take()[1], `"stage":"ResponseStarted"`)
		c.want(401, "GET", configMaps, "", "Authorization", "Bearer sesame")
		if lines := trail.take(); len(lines) != 1 || !strings.Contains(lines[0], `"code":401`) || strings.Contains(lines[0], "sesame") {
			t.Errorf("a wrong token is logged as %q", lines)
		}
	})
}

func TestAMistakeInTheAuditPolicyNamesItsLine(t *testing.T) {
	for rule, want := range map[string]string{
		"- level: All":                          `policy.yaml:4: rules[0].level: "All" is not`,
		"- level: None\n  user: [a]":            `policy.yaml:5: rules[0].user: is not supported`,
		"- level: None\n  omitStages: [Sooner]": `policy.yaml:5: rules[0].omitStages[0]: "Sooner" is not`,
	} {
		policy := "apiVersion: audit.k8s.io/v1\nkind: Policy\nrules:\n" + rule
		_, err := apiserver.New(apiserver.Config{Audit: apiserver.Audit{Log: &auditTrail{}, PolicyName: "policy.yaml", Policy: []byte(policy)}})
		contains(t, fmt.Sprint(err), want)
	}
}

func TestPathsThatAreMalformedOrOverlapAreRefused(t *testing.T) {
	h := http.NotFoundHandler()
	for want, paths := range map[string]map[string]http.Handler{
		`"debug" needs`:            {"debug": h},
		`"/debug/" needs`:          {"/debug/": h},
		`"/" needs`:                {"/": h},
		`"/debug" needs a handler`: {"/debug": nil},
		`"/apis/x" overlaps /apis`: {"/apis/x": h},
		`"/.well-known" overlaps`:  {"/.well-known": h},
		`"/a/b" overlaps /a`:       {"/a": h, "/a/b": h},
	} {
		_, err := apiserver.New(apiserver.Config{Paths: paths})
		contains(t, fmt.Sprint(err), want)
	}
}

func TestExpireHistoryRefusesAnUnknownResource(t *testing.T) {
	c := boot(t, apiserver.Config{})
	before := c.want(201, "POST", configMaps, named("a")).revision()
	c.want(201, "POST", configMaps, named("b"))
	past := configMaps + "?resourceVersionMatch=Exact&resourceVersion=" + before
	contains(t, fmt.Sprint(c.ExpireHistory("configmaps", "leases")), `no resource is named "leases"`)
	c.want(200, "GET", past, "")
	check(t, c.ExpireHistory("configmaps", "leases.coordination.k8s.io"))
	c.want(410, "GET", past, "")
}
