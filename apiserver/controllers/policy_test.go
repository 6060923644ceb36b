package controllers_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/controllers"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

const policies = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func text(value any) string { return string(must(json.Marshal(value))) }

// settled returns an object once the controllers have nothing left to do.
func settled(s *servertest.Server, path string) kind.Object {
	synctest.Wait()
	return s.Want(200, "GET", path, "").Object()
}

func withWorkloads(p kind.Part) apiserver.Config {
	return apiserver.Config{Kinds: workloads.Kinds(workloads.Options{}), Parts: []kind.Part{p}}
}

func TestTypeCheckingIsAsRecorded(t *testing.T) {
	var recorded struct {
		Definition kind.Object
		Policies   []struct {
			Name               string
			Spec, TypeChecking kind.Object
		}
	}
	if err := yaml.Unmarshal(must(os.ReadFile("testdata/typechecking.yaml")), &recorded); err != nil || len(recorded.Policies) == 0 {
		t.Fatalf("read %d policies: %v", len(recorded.Policies), err)
	}
	numbered := regexp.MustCompile(`(\([A-Za-z]+)\d+`)
	synctest.Test(t, func(t *testing.T) {
		s := servertest.Start(t, withWorkloads(controllers.PolicyStatus()), text(recorded.Definition))
		for _, p := range recorded.Policies {
			s.Want(201, "POST", policies, text(kind.Object{"metadata": kind.Object{"name": p.Name}, "spec": p.Spec}))
			got := numbered.ReplaceAllString(text(settled(s, policies+"/"+p.Name)["status"]), "${1}N")
			if want := text(kind.Object{"observedGeneration": 1, "typeChecking": p.TypeChecking}); got != want {
				t.Errorf("%s has the status\n%s\nwant\n%s", p.Name, got, want)
			}
		}

		s.Want(200, "PATCH", policies+"/built-in", "{spec: {validations: [{expression: 'true'}]}}")
		if got, want := text(settled(s, policies+"/built-in")["status"]), `{"observedGeneration":2}`; got != want {
			t.Errorf("the mended policy has the status %s, want %s", got, want)
		}
	})
}

func TestWarningsAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.Start(t, withWorkloads(controllers.PolicyStatus()))
		validation := "{expression: '" + strings.Repeat("object.absent == 1 || ", 90) + "true'},"
		s.Want(201, "POST", policies, `{metadata: {name: long}, spec: {validations: [`+strings.Repeat(validation, 20)+`], matchConstraints:
  {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [secrets, configmaps], operations: [CREATE]}]}}}`)
		if size := len(text(jsonx.List(settled(s, policies+"/long"), "status", "typeChecking", "expressionWarnings"))); size < 100<<10 || size > 1<<20 {
			t.Errorf("the warnings take %d bytes", size)
		}
	})
}
