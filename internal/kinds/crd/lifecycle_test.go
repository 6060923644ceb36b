package crd_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/storage/bolt"
)

func TestOneOfManyRivalsGetsTheKind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t, apiserver.Config{})
		var creating sync.WaitGroup
		for i := range 8 {
			creating.Go(func() { s.send("POST", crds, definition(fmt.Sprint("rivals", i), "Rival", "")) })
		}
		creating.Wait()
		for left := 8; left > 0; left-- {
			var holders []string
			for _, crd := range jsonx.Maps(s.want(200, "GET", crds, ""), "items") {
				if reasonOf(crd, "Established") == "InitialNamesAccepted" {
					holders = append(holders, jsonx.String(crd, "metadata", "name"))
				}
			}
			if len(holders) != 1 {
				t.Fatalf("of %d rivals, %v are established, want one", left, holders)
			}
			s.want(200, "DELETE", crds+"/"+holders[0], "")
			synctest.Wait()
		}
	})
}

func TestDeletionWaitsForFinalizersButNotForAdmission(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		keep := admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
			if r.Operation == admission.Delete && r.Kind.Kind == "Widget" {
				return errors.New("widgets stay")
			}
			return nil
		})
		s := start(t, apiserver.Config{Admission: []admission.Plugin{keep}})
		s.want(201, "POST", crds, definition("widgets", "Widget", ""))
		s.want(201, "POST", widgets, widget("held, finalizers: [example.com/hold]", ""))
		for i := range 40 {
			s.want(201, "POST", widgets, widget(fmt.Sprint("w", i), ""))
		}
		s.want(200, "DELETE", widgetCRD, "")
		synctest.Wait()
		if left := jsonx.Maps(s.want(200, "GET", widgets, ""), "items"); len(left) != 1 {
			t.Fatalf("%d widgets are left, want the one that is held", len(left))
		}
		s.want(200, "PATCH", widgets+"/held", `{metadata: {finalizers: null}}`)
		synctest.Wait()
		s.want(404, "GET", widgetCRD, "")
	})
}

func TestDeletionIsFinishedAfterARestart(t *testing.T) {
	file := filepath.Join(t.TempDir(), "state.db")
	run := func(steps func(*server)) {
		synctest.Test(t, func(t *testing.T) {
			db, err := bolt.Open(file)
			if err != nil {
				t.Fatal(err)
			}
			steps(start(t, apiserver.Config{Storage: db}))
		})
	}
	run(func(s *server) {
		s.want(201, "POST", crds, definition("widgets", "Widget", ""))
		s.want(201, "POST", widgets, widget("held, finalizers: [example.com/hold]", ""))
		s.want(200, "DELETE", widgetCRD, "")
	})
	run(func(s *server) {
		s.want(200, "PATCH", widgets+"/held", `{metadata: {finalizers: null}}`)
		synctest.Wait()
		s.want(404, "GET", widgetCRD, "")
		s.want(201, "POST", crds, definition("widgets", "Widget", ""))
		s.want(404, "GET", widgets+"/held", "")
	})
}

func TestDeletingANamesakeSparesTheBuiltInObjects(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const leases = "/apis/coordination.k8s.io/v1/namespaces/default/leases"
		s := start(t, apiserver.Config{})
		s.want(201, "POST", leases, `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: leader}}`)
		s.want(201, "POST", crds, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
			metadata: {name: leases.coordination.k8s.io, annotations: {api-approved.kubernetes.io: unapproved}},
			spec: {group: coordination.k8s.io, scope: Namespaced, names: {plural: leases, kind: Lease},
				versions: [{name: v1, served: true, storage: true, schema: `+anyFields+`}]}}`)
		s.want(200, "DELETE", crds+"/leases.coordination.k8s.io", "")
		synctest.Wait()
		s.want(404, "GET", crds+"/leases.coordination.k8s.io", "")
		s.want(200, "GET", leases+"/leader", "")
	})
}

// The status is spliced in beside the write path, and must be what that path would have stored.
func TestAnEmptyPatchOfAnEstablishedDefinitionWritesNothing(t *testing.T) {
	s := start(t, apiserver.Config{})
	s.want(201, "POST", crds, definition("widgets", "Widget", ""))
	version := jsonx.String(s.want(200, "GET", widgetCRD, ""), "metadata", "resourceVersion")
	for _, path := range []string{widgetCRD, widgetCRD + "/status"} {
		wantField(t, s.want(200, "PATCH", path, "{}"), "metadata.resourceVersion", `"`+version+`"`)
	}
}

func TestARefusedSchemaLeavesThePreviousOneServing(t *testing.T) {
	s := start(t, apiserver.Config{})
	s.want(201, "POST", crds, definition("widgets", "Widget", ""))
	for _, schema := range []string{`{}`, `{type: object, x-kubernetes-validations: [{rule: "self.absent > 1"}]}`} {
		s.wantMessage(422, "PATCH", widgetCRD, `{spec: {versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: `+schema+`}}]}}`,
			"spec.validation.openAPIV3Schema")
	}
	wantField(t, s.want(201, "POST", widgets, widget("w", "spec: {a: 1}")), "spec", `{"a":1}`)
}
