package apiserver_test

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// FuzzRequest sends any request to a server that has a few objects. It must not panic; a
// refusal, a dry run and a read must change nothing; and what is stored must read back in every form.
func FuzzRequest(f *testing.F) {
	methods := []string{"POST", "PUT", "PATCH", "DELETE", "GET"}
	types := []string{"application/json", "application/yaml", "application/vnd.kubernetes.protobuf", applyPatch,
		"application/merge-patch+json", "application/json-patch+json", "application/strategic-merge-patch+json"}
	const deployments, pods = "/apis/apps/v1/namespaces/default/deployments", inDefault + "pods"
	config := withWorkloads()
	config.Controllers, config.DisablePlugins = []string{"-*"}, []string{"ServiceAccount"}
	base := boot(f, config, gadgetCRD, gadget("a", `"set":["x"],"map":[{"name":"n"}]`), "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, finalizers: [a.b/c]}}",
		"{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}")
	base.want(201, "POST", pods, pod("a", "", ""))
	config.Snapshot = base.Snapshot()
	before := base.want(200, "GET", configMaps, "").revision()

	message, err := (&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "b"}, Data: map[string]string{"k": "v"}}).Marshal()
	check(f, err)
	message, err = (&runtime.Unknown{TypeMeta: runtime.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, Raw: message}).Marshal()
	check(f, err)
	for _, seed := range []struct {
		method, media uint8
		path, body    string
	}{
		{0, 0, gadgets, gadget("b", `"free":[1.5,null,{"a":"\ud800"}]`)}, {0, 2, configMaps, "k8s\x00" + string(message)},
		{0, 1, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", strings.ReplaceAll(gadgetCRD, "adget", "izmo")},
		{0, 1, pods + "?dryRun=All", pod("b", "resources: {limits: {cpu: 1}}", "")}, {0, 1, pods + "/a/eviction", named("a")},
		{1, 0, configMaps + "/a", named("a")}, {1, 1, deployments + "/a/scale", "{metadata: {name: a}, spec: {replicas: 3}}"},
		{2, 3, gadgets + "/a?fieldManager=m&force=true", gadget("a", `"map":[{"name":"m","value":1}]`)},
		{2, 4, gadgets + "/a/status", `{"status":{"size":2},"metadata":{"managedFields":[{}]}}`},
		{2, 5, gadgets + "/a", `[{"op":"move","from":"/metadata/managedFields/0/fieldsV1","path":"/spec/free"}]`},
		{2, 6, deployments + "/a", `{"spec":{"template":{"spec":{"containers":[{"name":"d","image":"i"},{"name":"c","$patch":"delete"}]}}}}`},
		{3, 0, configMaps + "/a", `{"propagationPolicy":"Foreground"}`}, {3, 0, pods + "/a?gracePeriodSeconds=5", ""},
		{4, 0, gadgets + "?limit=1&labelSelector=a+in+(b)&fieldSelector=metadata.name!=c&resourceVersion=0", ""},
	} {
		f.Add(seed.method, seed.media, seed.path, []byte(seed.body))
	}

	f.Fuzz(func(t *testing.T, method, media uint8, path string, body []byte) {
		target, err := url.ParseRequestURI(path)
		if err != nil {
			return
		}
		config := config
		config.Kinds, config.Logger = withWorkloads().Kinds, slog.New(slog.NewTextHandler(panicWatcher{t}, nil))
		c := boot(t, config)
		verb := methods[int(method)%len(methods)]
		patience := time.Minute
		if verb == "GET" || strings.Contains(target.Path, "watch") || target.Query().Has("resourceVersion") || target.Query().Has("continue") {
			patience = 20 * time.Millisecond // it may wait for changes
		}
		reply := serveDirectly(c, patience, verb, target, body, "Content-Type", types[int(media)%len(types)])
		after := answer{text: serveDirectly(c, time.Minute, "GET", &url.URL{Path: configMaps}, nil).Body.String()}.revision()
		dry := target.Query().Has("dryRun") && verb != "DELETE"
		if (reply.Code >= 400 && verb != "DELETE" || verb == "GET" || dry) && after != before {
			t.Fatalf("the revision went from %s to %s, though the answer was %d %s", before, after, reply.Code, reply.Body)
		}
		if after != before && verb != "DELETE" {
			checkReadsBack(c, target.Path, verb, answer{text: reply.Body.String()}.object())
		}
	})
}

// checkReadsBack reads the object that a write has answered with.
func checkReadsBack(c *caller, path, verb string, written map[string]any) {
	if written["kind"] == "Status" || jsonx.Get(written, "metadata", "deletionTimestamp") != nil {
		return
	}
	if verb == "POST" {
		path = strings.TrimRight(path, "/") + "/" + jsonx.String(written, "metadata", "name")
	}
	for _, accept := range []string{"application/json", "application/yaml", "application/json;as=Table;g=meta.k8s.io;v=v1,*/*", "application/vnd.kubernetes.protobuf,*/*"} {
		reply := serveDirectly(c, time.Minute, "GET", &url.URL{Path: path}, nil, "Accept", accept)
		if reply.Code == http.StatusMethodNotAllowed || reply.Code == http.StatusNotFound && strings.Count(path, "/") > 7 {
			return // a subresource that is only written
		}
		got := answer{text: reply.Body.String()}.object()
		unchanged := jsonx.String(got, "metadata", "resourceVersion") == jsonx.String(written, "metadata", "resourceVersion")
		if reply.Code != http.StatusOK || accept == "application/json" && (got == nil || unchanged && !jsonx.Equal(got, written)) {
			c.t.Fatalf("%s was written as %s, and reads as %s with %d %s", path, jsonx.Append(nil, written), accept, reply.Code, reply.Body)
		}
	}
}

func serveDirectly(c *caller, patience time.Duration, method string, target *url.URL, body []byte, header ...string) *httptest.ResponseRecorder {
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	request, reply := httptest.NewRequestWithContext(ctx, method, "/", bytes.NewReader(body)), httptest.NewRecorder()
	request.URL = target
	request.Header.Set("Authorization", "Bearer "+c.RESTConfig().BearerToken)
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	c.ServeHTTP(reply, request)
	return reply
}

// A panicWatcher is a log that fails a test when the server has recovered from a panic.
type panicWatcher struct{ t *testing.T }

func (w panicWatcher) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte("panicked")) {
		w.t.Errorf("%s", line)
	}
	return len(line), nil
}
