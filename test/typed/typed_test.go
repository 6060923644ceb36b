// Package typed_test drives the server with the newest typed clients.
package typed_test

import (
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/openapi"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/object/codec/codectest"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T) *rest.Config {
	return servertest.Start(t, apiserver.Config{
		Kinds: workloads.Kinds(workloads.Options{}), Controllers: []string{"-*"}, DisablePlugins: []string{"ServiceAccount"},
	}).RESTConfig()
}

func TestEveryKindInProtobuf(t *testing.T) { codectest.RoundTrip(t, start(t)) }

const widgets = `
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: widgets, singular: widget, kind: Widget, listKind: WidgetList, shortNames: [w], categories: [all]}
  conversion: {strategy: None}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size: {type: number, default: 1, minimum: 0, maximum: 9.5}
              tags: {type: array, x-kubernetes-list-type: set, items: {type: string, enum: [a, b]}}
              notes: {type: object, additionalProperties: {type: string}}
`

func createWidgets(t *testing.T, config *rest.Config) (sent, created *apiextensionsv1.CustomResourceDefinition) {
	config = rest.CopyConfig(config)
	config.ContentType, config.AcceptContentTypes = runtime.ContentTypeProtobuf, runtime.ContentTypeProtobuf
	check(t, yaml.UnmarshalStrict([]byte(widgets), &sent))
	created, err := apiextensions.NewForConfigOrDie(config).CustomResourceDefinitions().Create(t.Context(), sent, metav1.CreateOptions{})
	check(t, err)
	return sent, created
}

func TestDefinitionInProtobuf(t *testing.T) {
	sent, created := createWidgets(t, start(t))
	if !equality.Semantic.DeepEqual(created.Spec, sent.Spec) {
		t.Errorf("created %v\nwant %v", &created.Spec, &sent.Spec)
	}
}

func TestTypeConverterReadsOpenAPI(t *testing.T) {
	config := start(t)
	createWidgets(t, config)
	converter, err := openapi.NewTypeConverter(discovery.NewDiscoveryClientForConfigOrDie(config).OpenAPIV3(), false)
	check(t, err)
	for text, want := range map[string]string{
		`{apiVersion: example.com/v1, kind: Widget, spec: {tags: [a]}}`:                    `.spec.tags[="a"]`,
		`{apiVersion: v1, kind: Service, spec: {ports: [{port: 80}]}}`:                     `.spec.ports[port=80,protocol="TCP"].port`,
		`{apiVersion: v1, kind: ResourceQuota, spec: {hard: {cpu: 0.5}}}`:                  `.spec.hard.cpu`,
		`{apiVersion: apps/v1, kind: Deployment, spec: {selector: {matchLabels: {a: b}}}}`: `.spec.selector`,
	} {
		var object unstructured.Unstructured
		check(t, yaml.Unmarshal([]byte(text), &object))
		typed, err := converter.ObjectToTyped(&object)
		check(t, err)
		fields, err := typed.ToFieldSet()
		check(t, err)
		if got := fields.Leaves().String(); got != ".apiVersion\n.kind\n"+want {
			t.Errorf("%s has the fields %q, want %s", text, got, want)
		}
	}
}
