package openapi

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	openapiv2 "github.com/google/gnostic-models/openapiv2"
	"google.golang.org/protobuf/proto"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/kinds/core"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/schema"
)

const widgetPath = "/openapi/v3/apis/example.com/v1"

func customKind(t *testing.T, group, name, spec string) *kind.Kind {
	s, err := schema.Parse([]byte(`{type: object, properties: {spec: ` + spec + `}}`))
	if err != nil {
		t.Fatal(err)
	}
	return &kind.Kind{
		Group: group, Name: name, Plural: strings.ToLower(name) + "s", Namespaced: true,
		Versions: []kind.Version{{Name: "v1", Schema: func() *schema.Schema { return s }, Status: true, Scale: &kind.Scale{}}},
	}
}

func catalogWith(custom ...*kind.Kind) *registry.Catalog {
	c := &registry.Catalog{Release: release.Default(), Custom: custom}
	for _, k := range core.Kinds() {
		c.Static = append(c.Static, &k)
	}
	return c
}

func handlerWith(custom ...*kind.Kind) *Handler {
	c := catalogWith(custom...)
	return New(func() *registry.Catalog { return c })
}

func get(h *Handler, url, accept string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, url, nil)
	r.Header.Set("Accept", accept)
	h.ServeHTTP(w, r)
	return w
}

func getObject(t *testing.T, h *Handler, url string) object {
	t.Helper()
	o, err := jsonx.DecodeObject(get(h, url, "").Body.Bytes())
	if err != nil {
		t.Fatalf("GET %s: %v", url, err)
	}
	return o
}

func TestCustomSchemas(t *testing.T) {
	for _, tc := range []struct{ name, in, v3, v2 string }{
		{"v2 has no defaults", `{type: string, default: a}`, `{"default":"a","type":"string"}`, `{"type":"string"}`},
		{"v2 cannot say nullable", `{type: object, required: [a], properties: {a: {type: string, nullable: true}}}`,
			`{"properties":{"a":{"nullable":true,"type":"string"}},"required":["a"],"type":"object"}`, `{"properties":{"a":{}},"type":"object"}`},
		{"int-or-string is spelled out", `{x-kubernetes-int-or-string: true}`,
			`{"anyOf":[{"type":"integer"},{"type":"string"}],"x-kubernetes-int-or-string":true}`, `{"x-kubernetes-int-or-string":true}`},
		{"v2 leaves an open object shapeless", `{type: object, x-kubernetes-preserve-unknown-fields: true}`,
			`{"type":"object","x-kubernetes-preserve-unknown-fields":true}`, `{"x-kubernetes-preserve-unknown-fields":true}`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			h := handlerWith(customKind(t, "example.com", "Widget", tc.in))
			v3 := jsonx.Get(getObject(t, h, widgetPath), "components", "schemas", "com.example.v1.Widget", "properties", "spec")
			v2 := jsonx.Get(getObject(t, h, v2Path), "definitions", "com.example.v1.Widget", "properties", "spec")
			if got, want := string(jsonx.Append(nil, []any{v3, v2})), "["+tc.v3+","+tc.v2+"]"; got != want {
				t.Errorf("%s is published as\n%s, want\n%s", tc.in, got, want)
			}
		})
	}
}

func TestEveryReferenceResolves(t *testing.T) {
	h := handlerWith(customKind(t, "example.com", "Widget", `{type: object, x-kubernetes-embedded-resource: true}`))
	urls := []string{v2Path}
	for _, entry := range jsonx.Map(getObject(t, h, v3Path), "paths") {
		urls = append(urls, jsonx.String(entry.(object), "serverRelativeURL"))
	}
	reference := regexp.MustCompile(`"\$ref":"#/([^"]*)"`)
	for _, url := range urls {
		document := getObject(t, h, url)
		for _, match := range reference.FindAllStringSubmatch(get(h, url, "").Body.String(), -1) {
			if jsonx.Get(document, strings.Split(match[1], "/")...) == nil {
				t.Errorf("%s lacks %s", url, match[1])
			}
		}
	}
	if len(urls) != 5 {
		t.Errorf("documents = %q, want v2 and four versions", urls)
	}
}

func TestHashFollowsTheSchema(t *testing.T) {
	catalog := catalogWith(customKind(t, "example.com", "Widget", `{type: string}`))
	h := New(func() *registry.Catalog { return catalog })
	link := func() string {
		return jsonx.String(getObject(t, h, v3Path), "paths", "apis/example.com/v1", "serverRelativeURL")
	}
	old := link()
	catalog = catalogWith(customKind(t, "example.com", "Widget", `{type: integer}`))
	if w := get(h, old, ""); w.Code != http.StatusMovedPermanently || w.Header().Get("Location") != link() {
		t.Errorf("the old link gives %d to %q, want a redirect to %q", w.Code, w.Header().Get("Location"), link())
	}
	catalog = catalogWith()
	if w := get(h, old, ""); w.Code != http.StatusNotFound {
		t.Errorf("a deleted kind's link gives %d", w.Code)
	}
}

func TestCustomKindCannotRedefineAModel(t *testing.T) {
	h := handlerWith(customKind(t, "core.api.k8s.io", "Secret", `{type: string}`))
	models := jsonx.Map(getObject(t, h, v2Path), "definitions")
	if jsonx.String(models, "io.k8s.api.core.v1.Secret", "properties", "data", "description") == "" || models["io.k8s.api.core.v1.Secret_v2"] == nil {
		t.Error("the two Secrets are not both published")
	}
}

func TestProtobuf(t *testing.T) {
	h := handlerWith(customKind(t, "example.com", "Widget", `{type: number, description: "a\u007fb", maximum: 1.5, minimum: 0, enum: [1, null]}`))
	w := get(h, v2Path, "application/com.github.proto-openapi.spec.v2@v1.0+protobuf")
	var document openapiv2.Document
	if err := proto.Unmarshal(w.Body.Bytes(), &document); err != nil || w.Header().Get("Content-Type") != protobufMedia(true) {
		t.Fatalf("v2: %v, %.300s", err, w.Body)
	}
	if got, want := len(document.GetDefinitions().GetAdditionalProperties()), len(jsonx.Map(getObject(t, h, v2Path), "definitions")); got != want {
		t.Errorf("%d definitions, want %d", got, want)
	}
	for _, path := range []string{widgetPath, v3Path + "/api/v1"} {
		if w := get(h, path, protobufMedia(false)); w.Code != http.StatusOK {
			t.Errorf("%s: %d %.300s", path, w.Code, w.Body)
		}
	}
}

// The linked packages describe neither CustomResourceDefinition and APIService, nor what the later releases have added.
func TestOwnDescriptionsAreComplete(t *testing.T) {
	b, oldest := &builder{types: codec.For(release.Newest()), models: object{}}, codec.For(release.All()[0])
	for _, k := range workloads.Kinds(workloads.Options{}) {
		b.define(codec.TypeOf(k.Versions[0].Codec))
	}
	for name := range strings.FieldsSeq(`apiextensions.v1.CustomResourceDefinition apiregistration.v1.APIService
		admissionregistration.v1.MutatingAdmissionPolicy admissionregistration.v1.MutatingAdmissionPolicyBinding
		certificates.v1.ClusterTrustBundle certificates.v1.PodCertificateRequest storagemigration.v1.StorageVersionMigration`) {
		b.define(codec.Named(name + "List"))
	}
	for name := range b.models {
		words := strings.Split(name, ".")
		linked := oldest.Named(strings.Join(words[len(words)-3:], "."))
		if strings.Contains(name, "apiextensions") || strings.Contains(name, "apiregistration") {
			linked = nil
		} else if jsonx.Map(b.models, name, "properties") == nil {
			continue
		}
		if linked == nil && jsonx.String(b.models, name, "description") == "" {
			t.Errorf("%s has no description", name)
		}
		for field := range jsonx.Map(b.models, name, "properties") {
			old := linked != nil && slices.ContainsFunc(linked.Fields(), func(f *codec.Field) bool { return f.Name == field })
			if !old && jsonx.String(b.models, name, "properties", field, "description") == "" {
				t.Errorf("%s.%s has no description", name, field)
			}
		}
	}
	rule := "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.ValidationRule"
	if reasons := jsonx.Strings(b.models, rule, "properties", "reason", "enum"); len(reasons) != 4 {
		t.Errorf("a rule's reasons are %v, want the reference's four", reasons)
	}
}
