package plugins_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/plugins"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

// The scripts in cmd/coracle/testdata hold the reference's answers for the plugins that depend on neither time nor a backend.

const core = "/api/v1/namespaces/default"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func configWith(parts ...kind.Part) apiserver.Config {
	return apiserver.Config{Kinds: workloads.Kinds(workloads.Options{}), Parts: parts, DisablePlugins: []string{"ServiceAccount"}}
}

func wantMessage(t *testing.T, a servertest.Answer, want string) {
	t.Helper()
	if got := jsonx.String(a.Object(), "message"); got != want {
		t.Errorf("the message is %q, want %q", got, want)
	}
}

func TestAServiceKeepsTheExternalIPsThatItHad(t *testing.T) {
	before := servertest.Start(t, configWith())
	before.Want(201, "POST", core+"/services", `{metadata: {name: s}, spec: {ports: [{port: 80}], externalIPs: [192.0.2.1, 192.0.2.2]}}`)
	config := configWith(plugins.DenyServiceExternalIPs())
	config.Snapshot = before.Snapshot()
	s := servertest.Start(t, config)
	s.Want(200, "PATCH", core+"/services/s", `{spec: {externalIPs: [192.0.2.2]}}`)
	s.Want(403, "PATCH", core+"/services/s", `{spec: {externalIPs: [192.0.2.1, 192.0.2.2]}}`)
}

func TestEventRateLimit(t *testing.T) {
	event := func(name, about string) string {
		return fmt.Sprintf(`{metadata: {name: %s}, source: {component: c, host: h}, involvedObject: {kind: Node, name: %s, apiVersion: v1}}`, name, about)
	}
	synctest.Test(t, func(t *testing.T) {
		s := servertest.Start(t, configWith(must(plugins.EventRateLimit(
			plugins.EventLimit{Type: "Namespace", QPS: 1, Burst: 3}, plugins.EventLimit{Type: "SourceAndObject", QPS: 1, Burst: 1}))))
		s.Want(201, "POST", core+"/events?dryRun=All", event("a", "x"))
		s.Want(201, "POST", core+"/events", event("a", "x"))
		wantMessage(t, s.Want(429, "PATCH", core+"/events/a", `{count: 2}`), "Too many requests: limit reached on type SourceAndObject for key chNodexv1")
		s.Want(201, "POST", core+"/events", event("b", "z"))
		wantMessage(t, s.Want(429, "POST", core+"/events", event("c", "z")),
			"Too many requests: [limit reached on type Namespace for key default, limit reached on type SourceAndObject for key chNodezv1]")
		s.Want(200, "PATCH", "/apis/events.k8s.io/v1/namespaces/default/events/a", `{metadata: {labels: {a: b}}}`)
		s.Want(200, "DELETE", core+"/events/a", "")
		time.Sleep(time.Second)
		s.Want(201, "POST", core+"/events", event("c", "z"))
	})
}

// A backend answers by the first image of a review, and keeps the reviews.
type backend struct {
	mu      sync.Mutex
	reviews []string
}

func (b *backend) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	review := must(jsonx.DecodeObject(must(io.ReadAll(r.Body))))
	b.mu.Lock()
	defer b.mu.Unlock()
	b.reviews = append(b.reviews, string(jsonx.Append(nil, review["spec"])))
	status := `{"allowed":true,"auditAnnotations":{"ticket":"7"}}`
	switch jsonx.String(jsonx.Maps(review, "spec", "containers")[0], "image") {
	case "broken":
		w.WriteHeader(http.StatusInternalServerError)
	case "old":
		status = `{"reason":"too old"}`
	case "bad":
		status = `{}`
	}
	_, _ = fmt.Fprintf(w, `{"apiVersion":"imagepolicy.k8s.io/v1alpha1","kind":"ImageReview","status":%s}`, status)
}

func (b *backend) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	b.ServeHTTP(w, r)
	return w.Result(), nil
}

func (b *backend) want(t *testing.T, reviews ...string) {
	t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	if !slices.Equal(b.reviews, reviews) {
		t.Errorf("the backend got %q, want %q", b.reviews, reviews)
	}
	b.reviews = nil
}

func podWith(image string) string {
	return `{metadata: {name: p}, spec: {containers: [{name: c, image: ` + image + `}]}}`
}

func TestImagePolicyWebhook(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := &backend{}
		s := servertest.Start(t, configWith(must(plugins.ImagePolicyWebhook(plugins.ImagePolicy{
			URL: "https://images.test", Client: &http.Client{Transport: b}, AllowTTL: time.Minute, DenyTTL: time.Second, RetryBackoff: time.Second,
		}))))
		reviewOf := func(image string) string { return `{"containers":[{"image":"` + image + `"}],"namespace":"default"}` }

		wantMessage(t, s.Want(403, "POST", core+"/pods", podWith("bad")), `pods "p" is forbidden: one or more images rejected by webhook backend`)
		s.Want(403, "POST", core+"/pods", podWith("bad"))
		b.want(t, reviewOf("bad"))
		s.Want(403, "POST", core+"/pods", podWith("broken"))
		b.want(t, slices.Repeat([]string{reviewOf("broken")}, 5)...)
		s.Want(403, "POST", core+"/pods", podWith("bad"))
		b.want(t, reviewOf("bad"))

		s.Want(201, "POST", core+"/pods", `{metadata: {name: p, annotations: {a.image-policy.k8s.io/b: c, other: d}},
			spec: {initContainers: [{name: i, image: first}], containers: [{name: c, image: good}]}}`)
		s.Want(200, "PATCH", core+"/pods/p", `{metadata: {labels: {a: b}}}`)
		s.Want(200, "PATCH", core+"/pods/p/status", `{status: {phase: Running}}`)
		wantMessage(t, s.Want(403, "PATCH", core+"/pods/p/ephemeralcontainers", `{spec: {ephemeralContainers: [{name: e, image: old}]}}`),
			`pods "p" is forbidden: image policy webhook backend denied one or more images: too old`)
		const annotations = `{"annotations":{"a.image-policy.k8s.io/b":"c"},`
		b.want(t, annotations+`"containers":[{"image":"good"},{"image":"first"}],"namespace":"default"}`, annotations+reviewOf("old")[1:])
	})
}

func TestAnImagePolicyThatFailsOpenIsAudited(t *testing.T) {
	remote := httptest.NewTLSServer(&backend{})
	t.Cleanup(remote.Close) // after the server's own clean-up, which finds a connection that was left open
	var log bytes.Buffer
	config := configWith(must(plugins.ImagePolicyWebhook(plugins.ImagePolicy{URL: remote.URL, Client: remote.Client(), DefaultAllow: true})))
	config.Audit = apiserver.Audit{Log: &log, Policy: []byte(`{apiVersion: audit.k8s.io/v1, kind: Policy, rules: [{level: Metadata}]}`)}
	s := servertest.Start(t, config)
	s.Want(201, "POST", core+"/pods?dryRun=All", podWith("broken"))
	s.Want(201, "POST", core+"/pods?dryRun=All", podWith("good"))
	s.Want(403, "POST", core+"/pods?dryRun=All", podWith("bad"))
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	for _, annotation := range []string{`failed-open":"true"`, `ticket":"7"`} {
		if want := `"imagepolicywebhook.image-policy.k8s.io/` + annotation; strings.Count(log.String(), want) != 1 {
			t.Errorf("want %s once in the audit log:\n%s", want, &log)
		}
	}
}
