package crd_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/schema/plain"
)

const (
	betaCRDs      = "/apis/apiextensions.k8s.io/v1beta1/customresourcedefinitions"
	betaWidgetCRD = betaCRDs + "/widgets.example.com"
	notStructural = `validation: {openAPIV3Schema: {properties: {spec: {properties: {size: {maximum: 5}}, oneOf: [{type: object}]}}}}`
)

func startBeta(t *testing.T) *server {
	return start(t, apiserver.Config{Definitions: apiserver.Definitions{
		V1beta1CRDs: func(s map[string]any) (apiserver.SchemaValidator, error) { return plain.Compile(s) },
	}})
}

func betaDefinition(more string) string {
	return `{apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, ` +
		`spec: {group: example.com, version: v1, names: {plural: widgets, kind: Widget}, ` + more + `}}`
}

func TestV1beta1IsOffByDefault(t *testing.T) {
	s := start(t, apiserver.Config{})
	s.want(404, "POST", betaCRDs, betaDefinition(""))
	err := s.Apply(t.Context(), fstest.MapFS{"old.yaml": {Data: []byte(betaDefinition(""))}})
	if err == nil || !strings.Contains(err.Error(), "--runtime-config=apiextensions.k8s.io/v1beta1=true") {
		t.Errorf("Apply = %v, want an error that names the flag", err)
	}
}

func TestV1beta1IsShownInBothShapes(t *testing.T) {
	s := startBeta(t)
	manifest := betaDefinition(`subresources: {status: {}}, additionalPrinterColumns: [{name: Size, type: integer, JSONPath: .spec.size}]`)
	for range 2 {
		if err := s.Apply(t.Context(), fstest.MapFS{"old.yaml": {Data: []byte(manifest)}}); err != nil {
			t.Fatal(err)
		}
	}
	wantField(t, s.want(200, "GET", widgetCRD, ""), "spec.versions",
		`[{"additionalPrinterColumns":[{"jsonPath":".spec.size","name":"Size","type":"integer"}],"name":"v1","served":true,"storage":true,"subresources":{"status":{}}}]`)
	beta := s.want(200, "GET", betaWidgetCRD, "")
	wantField(t, beta, "metadata.generation", "1")
	wantField(t, beta, "spec.versions", `[{"name":"v1","served":true,"storage":true}]`)
	wantField(t, beta, "spec.additionalPrinterColumns", `[{"JSONPath":".spec.size","name":"Size","type":"integer"}]`)
	wantField(t, beta, "spec.preserveUnknownFields", "true")
	for _, path := range []string{widgetCRD, betaWidgetCRD, betaWidgetCRD + "/status"} {
		wantField(t, s.want(200, "PATCH", path, "{}"), "metadata.resourceVersion", `"`+jsonx.String(beta, "metadata", "resourceVersion")+`"`)
	}
	wantField(t, s.want(201, "POST", widgets, widget("w", "spec: {any: 1}")), "spec", `{"any":1}`)
}

func TestASchemaThatIsNotStructuralValidatesAndDoesNotPrune(t *testing.T) {
	s := startBeta(t)
	s.want(201, "POST", betaCRDs, betaDefinition(notStructural))
	if reason := reasonOf(s.want(200, "GET", widgetCRD, ""), "NonStructuralSchema"); reason != "Violations" {
		t.Errorf("the reason of NonStructuralSchema is %q, want Violations", reason)
	}
	s.wantMessage(422, "POST", widgets, widget("w", "spec: {size: 6}"), "spec.size")
	wantField(t, s.want(201, "POST", widgets, widget("w", "spec: {size: 5, other: 1}")), "spec", `{"other":1,"size":5}`)

	s.want(200, "PATCH", betaWidgetCRD, `{spec: {validation: {openAPIV3Schema: {properties: {spec: {properties: {size: {maximum: 1}}}}}}}}`)
	s.want(200, "PATCH", widgets+"/w", `{spec: {other: 2}}`)
	s.want(422, "PATCH", widgets+"/w", `{spec: {size: 4}}`)
	s.want(422, "PATCH", widgetCRD, `{spec: {preserveUnknownFields: false}}`)

	s.want(200, "PATCH", betaWidgetCRD, `{spec: {preserveUnknownFields: false, validation: {openAPIV3Schema:
		{type: object, properties: {spec: {type: object, oneOf: null, properties: {size: {type: integer}}}}}}}}`)
	if reason := reasonOf(s.want(200, "GET", widgetCRD, ""), "NonStructuralSchema"); reason != "" {
		t.Errorf("NonStructuralSchema is still there, with the reason %q", reason)
	}
	wantField(t, s.want(200, "GET", widgets+"/w", ""), "spec", `{"size":5}`)
}

func TestV1beta1Refusals(t *testing.T) {
	s := startBeta(t)
	for more, want := range map[string]string{
		`versions: [{name: v2, served: true, storage: true}]`:                                      "must match the first version",
		notStructural + `, versions: [{name: v1, storage: true, schema: ` + anyFields + `}]`:       "mutually exclusive",
		notStructural + `, preserveUnknownFields: false`:                                           "must not be empty at the root",
		`preserveUnknownFields: false`:                                                             "openAPIV3Schema: Required value",
		`validation: {openAPIV3Schema: {$ref: other.json}}`:                                        "$ref is not supported",
		`conversion: {strategy: Webhook, webhookClientConfig: {service: {namespace: a, name: b}}}`: "must be None",
	} {
		s.wantMessage(422, "POST", betaCRDs, betaDefinition(more), want)
	}
	vast := `validation: {openAPIV3Schema: {description: ` + strings.Repeat("x", 10_000) + `}}, versions: [` + strings.Repeat(`{name: v1}, `, 400) + `]`
	s.wantMessage(422, "POST", betaCRDs, betaDefinition(vast), "repeated for 400 versions")
}
