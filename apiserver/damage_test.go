package apiserver_test

import (
	"log/slog"
	"net/url"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// damage calls try with the object as it is when any one of its values is another.
func damage(value any, try func()) {
	others := []any{nil, "", int64(-1), []any{nil}, map[string]any{"": nil}}
	each := func(old any, set func(any)) {
		for _, other := range others {
			set(other)
			try()
		}
		set(old)
		damage(old, try)
	}
	switch v := value.(type) {
	case map[string]any:
		for key, old := range v {
			each(old, func(x any) { v[key] = x })
		}
	case []any:
		for i, old := range v {
			each(old, func(x any) { v[i] = x })
		}
	}
}

// Mutated bytes seldom get past the parser. These objects do, on every way to write one.
func TestNoDamagedObjectPanicsTheServer(t *testing.T) {
	config := withWorkloads()
	config.Logger = slog.New(slog.NewTextHandler(panicWatcher{t}, nil))
	c := boot(t, config, gadgetCRD, gadget("a", `"set":["x"],"map":[{"name":"n"}]`),
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: a, finalizers: [a.b/c], labels: {a: b}}, data: {a: b}}")
	paths := []string{gadgets + "/a", gadgets + "/a/status", gadgets + "/a/scale", configMaps + "/a"}
	for _, path := range paths {
		for _, way := range [][2]string{{"PUT", "application/json"}, {"PATCH", "application/merge-patch+json"}, {"PATCH", "application/strategic-merge-patch+json"}, {"PATCH", applyPatch}} {
			object := c.want(200, "GET", path, "").object()
			if way[1] == applyPatch {
				jsonx.Delete(object, "metadata", "managedFields")
			}
			damage(object, func() {
				body := jsonx.Append(nil, object)
				reply := serveDirectly(c, time.Minute, way[0], &url.URL{Path: path, RawQuery: "dryRun=All&fieldManager=m"}, body, "Content-Type", way[1])
				if text := reply.Body.String(); (answer{text: text}).object() == nil {
					t.Fatalf("%v %s %s: got %d %s", way, path, body, reply.Code, text)
				}
			})
		}
	}
}
