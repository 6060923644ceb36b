// Package codectest tests a server with client-go's Go types. It is a package
// so that modules that link different versions of them can run the same test.
package codectest

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

func check(t *testing.T, doing string, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%s: %v", doing, err)
	}
}

// RoundTrip sends a sample of every kind that a server without controllers serves, in
// protobuf only, and checks that each way of reading it agrees with the JSON.
func RoundTrip(t *testing.T, config *rest.Config) {
	samples := loadSamples(t)
	_, lists, err := discovery.NewDiscoveryClientForConfigOrDie(config).ServerGroupsAndResources()
	check(t, "discover", err)
	for _, list := range lists {
		gv, err := schema.ParseGroupVersion(list.GroupVersion)
		check(t, "discover", err)
		for _, r := range list.APIResources {
			sample, ok := samples[gv.String()+"/"+r.Name]
			if !ok {
				sample = samples[gv.Group+"/"+r.Name]
			}
			linked := scheme.Scheme.Recognizes(gv.WithKind(r.Kind)) // an old client-go lacks the later kinds
			if sample == "skip" || strings.Contains(r.Name, "/") || !linked {
				continue
			}
			t.Run(gv.String()+"/"+r.Name, func(t *testing.T) {
				object, ok := sample.(map[string]any)
				if !ok {
					t.Fatal("samples.yaml has no such object")
				}
				trip{t, config, gv, r}.run(maps.Clone(object))
			})
		}
	}
}

// A trip is the test of one resource.
type trip struct {
	*testing.T
	config   *rest.Config
	gv       schema.GroupVersion
	resource metav1.APIResource
}

func (t trip) request(verb, media string) *rest.Request {
	config := rest.CopyConfig(t.config)
	config.GroupVersion, config.APIPath = &t.gv, "/apis"
	if t.gv.Group == "" {
		config.APIPath = "/api"
	}
	config.ContentType, config.AcceptContentTypes = media, media
	config.NegotiatedSerializer, config.WarningHandler = scheme.Codecs.WithoutConversion(), rest.NoWarnings{}
	client, err := rest.RESTClientFor(config)
	check(t.T, "make a client", err)
	return client.Verb(verb).NamespaceIfScoped("default", t.resource.Namespaced).Resource(t.resource.Name)
}

func (t trip) do(doing string, r *rest.Request) runtime.Object {
	t.Helper()
	object, err := r.Do(t.Context()).Get()
	check(t.T, doing, err)
	return object
}

func (t trip) same(doing string, got, want runtime.Object) {
	t.Helper()
	if !equality.Semantic.DeepEqual(got, want) {
		t.Errorf("%s:\ngot  %v\nwant %v", doing, got, want)
	}
}

func (t trip) run(sample map[string]any) {
	const protobuf = runtime.ContentTypeProtobuf
	stored := slices.Contains(t.resource.Verbs, "get")
	if stored && sample["metadata"] == nil {
		// Versions and groups may share their objects.
		jsonx.Set(sample, strings.NewReplacer(".", "-", "/", "-").Replace(t.gv.String()), "metadata", "name")
	}
	sent, err := scheme.Scheme.New(t.gv.WithKind(t.resource.Kind))
	check(t.T, "find the Go type", err)
	check(t.T, "decode the sample", json.Unmarshal(jsonx.Append(nil, sample), sent))
	created := t.do("create", t.request("POST", protobuf).Body(sent))
	if !stored {
		got, want := t.toJSON(created), t.toJSON(t.do("create in JSON", t.request("POST", runtime.ContentTypeJSON).Body(sent)))
		if !holds(got["spec"], want["spec"]) || !holds(got["status"], want["status"]) {
			t.Errorf("answered %v, and in JSON %v", got, want)
		}
		return
	}
	if answer := t.toJSON(created); !holds(answer, sample) {
		t.Errorf("created %s, which lacks some of %s", jsonx.Append(nil, answer), jsonx.Append(nil, sample))
	}
	name := jsonx.String(sample, "metadata", "name")
	want := t.do("get in JSON", t.request("GET", runtime.ContentTypeJSON).Name(name))
	for t.resource.Kind == "FlowSchema" && jsonx.List(t.toJSON(want), "status", "conditions") == nil { // a controller writes them soon
		time.Sleep(time.Millisecond)
		want = t.do("get in JSON", t.request("GET", runtime.ContentTypeJSON).Name(name))
	}
	t.same("get", t.do("get", t.request("GET", protobuf).Name(name)), want)
	t.same("update with no change", t.do("update", t.request("PUT", protobuf).Name(name).Body(want)), want)

	named := func() *rest.Request { return t.request("GET", protobuf).Param("fieldSelector", "metadata.name="+name) }
	items, err := meta.ExtractList(t.do("list", named()))
	if err != nil || len(items) != 1 {
		t.Fatalf("list: %d items, %v", len(items), err)
	}
	t.same("list", items[0], want)
	w, err := named().Param("watch", "true").Watch(t.Context())
	check(t.T, "watch", err)
	defer w.Stop()
	t.same("watch", (<-w.ResultChan()).Object, want)
	check(t.T, "delete", t.request("DELETE", protobuf).Name(name).Body(&metav1.DeleteOptions{}).Do(t.Context()).Error())
}

func (t trip) toJSON(object runtime.Object) map[string]any {
	text, err := json.Marshal(object)
	check(t.T, "encode", err)
	v, err := jsonx.DecodeObject(text)
	check(t.T, "decode", err)
	return v
}

// holds reports whether whole has all that part has.
func holds(whole, part any) bool {
	switch part := part.(type) {
	case map[string]any:
		object, _ := whole.(map[string]any)
		for key, v := range part {
			if !holds(object[key], v) {
				return false
			}
		}
		return true
	case []any:
		list, _ := whole.([]any)
		return len(list) >= len(part) && slices.EqualFunc(list[:len(part)], part, holds)
	}
	return jsonx.Equal(whole, part)
}
