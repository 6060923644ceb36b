package apiserver_test

import (
	"context"
	"errors"
	"net"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

func TestAServiceIsDialledByItsExternalNameAndNeverByItsClusterIP(t *testing.T) {
	const convertedWidget = `
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {
  group: example.com, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [
    {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}},
    {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}],
  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: hook}}}}}}
---
{apiVersion: example.com/v2, kind: Widget, metadata: {name: w}}`
	for spec, want := range map[string]string{
		"{type: ExternalName, externalName: hook.test}": "asked for hook.test:443",
		"{ports: [{port: 443}]}":                        `service "default/hook" has no address`,
	} {
		config := apiserver.Config{Kinds: workloads.Kinds(workloads.Options{})}
		config.Dial = func(_ context.Context, _, address string) (net.Conn, error) {
			return nil, errors.New("asked for " + address)
		}
		server := servertest.Start(t, config)
		apply := func(text string) error {
			return server.Apply(t.Context(), fstest.MapFS{"m.yaml": {Data: []byte(text)}})
		}
		if err := apply("{apiVersion: v1, kind: Service, metadata: {name: hook}, spec: " + spec + "}"); err != nil {
			t.Fatal(err)
		}
		if err := apply(convertedWidget); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with the Service %s, converting fails with %v, want %q in it", spec, err, want)
		}
	}
}

func TestAMalformedServiceAddressStopsNew(t *testing.T) {
	_, err := apiserver.New(apiserver.Config{Outbound: apiserver.Outbound{ServiceAddresses: map[string]string{"ops/hook": "localhost"}}})
	if err == nil || !strings.Contains(err.Error(), "is not HOST:PORT") {
		t.Errorf("New = %v, want an error about the address", err)
	}
}
