package apiservertest_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

func TestKubebuilderTree(t *testing.T) {
	const (
		definition = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/boats.example.com"
		deployment = "/apis/apps/v1/namespaces/boats-system/deployments/boats-controller-manager"
		policy     = "/apis/networking.k8s.io/v1/namespaces/system/networkpolicies/allow-metrics"
		account    = "/api/v1/namespaces/boats-system/serviceaccounts/boats-controller-manager"
		election   = "/apis/rbac.authorization.k8s.io/v1/namespaces/boats-system/roles/boats-leader-election-role"
		unprefixed = "/api/v1/namespaces/system/serviceaccounts/controller-manager"
		sample     = "/apis/example.com/v1/namespaces/default/boats/sample"
		webhook    = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/validating-webhook-configuration"
	)
	for _, tc := range []struct {
		name            string
		paths, has, not []string
	}{
		{"the whole tree", []string{"."}, []string{definition, deployment, account, election}, []string{policy, sample, unprefixed}},
		{"resources are followed", []string{"default"}, []string{definition, deployment, account}, []string{policy, sample}},
		{"a missing namespace is made", []string{"rbac"}, []string{unprefixed}, []string{definition}},
		{"samples come when named", []string{"samples", "."}, []string{sample}, nil},
		{"also after the tree", []string{".", "samples", "crd"}, []string{sample}, nil},
		{"webhooks need a handler", []string{"webhook"}, nil, []string{webhook}},
		{"a file that is named is applied", []string{"webhook/manifests.yaml"}, []string{webhook}, nil},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var options []apiservertest.Option
			for _, path := range tc.paths {
				options = append(options, apiservertest.Manifests(filepath.Join("testdata/config", path)))
			}
			env := apiservertest.Start(t, options...)
			for _, path := range tc.has {
				equal(t, path, exists(t, env, path), true)
			}
			for _, path := range tc.not {
				equal(t, path, exists(t, env, path), false)
			}
		})
	}
}

func TestChangedFilesAreReadAgain(t *testing.T) {
	dir := folder(t, "kustomization.yaml", "resources: [map.yaml]")
	for _, name := range []string{"a", "b"} {
		check(t, os.WriteFile(filepath.Join(dir, "map.yaml"), []byte("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: "+name+"}"), 0o600))
		equal(t, "ConfigMaps", names(t, configMaps(apiservertest.Start(t, apiservertest.Manifests(dir)).RESTConfig(), "default")), name)
	}
}

func TestANewFileIsRead(t *testing.T) {
	dir := t.TempDir()
	for _, want := range []string{"a", "a b"} {
		name := want[len(want)-1:]
		check(t, os.WriteFile(filepath.Join(dir, name+".yaml"), []byte("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: "+name+"}"), 0o600))
		equal(t, "ConfigMaps", names(t, configMaps(apiservertest.Start(t, apiservertest.Manifests(dir)).RESTConfig(), "default")), want)
	}
}

func TestOnlyWhatIsDeployedIsGranted(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/config")))
	for resources, allowed := range map[string]bool{"role.yaml, role_binding.yaml": true, "role.yaml": false} {
		check(t, os.WriteFile(filepath.Join(dir, "rbac/kustomization.yaml"), []byte("resources: [service_account.yaml, "+resources+"]"), 0o600))
		env := apiservertest.Start(t, apiservertest.Manifests(dir))
		_, err := configMaps(env.RESTConfigForServiceAccount("boats-system", "boats-controller-manager"), "").List(t.Context(), metav1.ListOptions{})
		equal(t, "allowed with "+resources, err == nil, allowed)
	}
}

func TestPatchesAreApplied(t *testing.T) {
	env := apiservertest.Start(t, apiservertest.Manifests("testdata/config"))
	list, err := coreclient.NewForConfigOrDie(env.RESTConfig()).RESTClient().Get().AbsPath("/apis/apps/v1/deployments").DoRaw(t.Context())
	check(t, err)
	contains(t, string(list), `["--metrics-bind-address=:8443","--leader-elect"]`)
}

func TestKindsThatAreNotServedAreLeftOutAndNamed(t *testing.T) {
	dir := folder(t, "all.yaml", "{apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: a}}\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}")
	for _, path := range []string{dir, filepath.Join(dir, "all.yaml")} {
		contains(t, try(t, func(t testing.TB) {
			equal(t, "ConfigMaps", names(t, configMaps(apiservertest.Start(t, apiservertest.Manifests(path)).RESTConfig(), "default")), "a")
			t.Fail()
		}), `all.yaml:1: the kind "Issuer" of "cert-manager.io/v1" is not served`)
	}
}

func TestWebhooksOfConfigureAreApplied(t *testing.T) {
	refuse := review(func(object) object { return object{"allowed": false, "status": object{"message": "it would leak"}} })
	env := apiservertest.Start(t, apiservertest.Manifests("testdata/config"), apiservertest.Configure(func(c *apiserver.Config) {
		c.ServiceHandlers = map[string]http.Handler{"boats-system/boats-webhook-service": refuse}
	}))
	contains(t, fmt.Sprint(createBoat(t, env, "sieve", 1)), "it would leak")
}

type object = map[string]any

// review answers an AdmissionReview or a ConversionReview.
func review(answer func(request object) object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body object
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		request := body["request"].(object)
		response := answer(request)
		response["uid"] = request["uid"]
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(object{"apiVersion": body["apiVersion"], "kind": body["kind"], "response": response})
	}
}

// boatWebhooks refuse the name "sieve", and convert between an oar and a number of paddles.
func boatWebhooks(paddles float64) apiservertest.Option {
	mux := http.NewServeMux()
	mux.Handle("/validate-boat", review(func(request object) object {
		return object{"allowed": request["name"] != "sieve", "status": object{"message": "it would leak"}}
	}))
	mux.Handle("/convert", review(func(request object) object {
		for _, item := range request["objects"].([]any) {
			boat := item.(object)
			boat["apiVersion"] = request["desiredAPIVersion"]
			if oars, ok := boat["spec"].(object)["oars"].(float64); ok {
				boat["spec"] = object{"paddles": oars * paddles}
			} else if n, ok := boat["spec"].(object)["paddles"].(float64); ok {
				boat["spec"] = object{"oars": n / paddles}
			}
		}
		return object{"convertedObjects": request["objects"], "result": object{"status": "Success"}}
	}))
	return apiservertest.Webhooks(mux)
}

func spec(t *testing.T, env *apiservertest.Env, version, name string) string {
	t.Helper()
	boat, err := boats(env.RESTConfig(), version).Get(t.Context(), name, metav1.GetOptions{})
	check(t, err)
	return fmt.Sprint(boat.Object["spec"])
}

func TestEachTestHasItsOwnWebhooks(t *testing.T) {
	v2 := folder(t, "boat.yaml", "apiVersion: example.com/v2\nkind: Boat\nmetadata: {name: loaded}\nspec: {paddles: 12}")
	for _, paddles := range []int{2, 3} {
		synctest.Test(t, func(t *testing.T) {
			env := apiservertest.Start(t, apiservertest.Manifests("testdata/config"), boatWebhooks(float64(paddles)))
			contains(t, fmt.Sprint(createBoat(t, env, "sieve", 1)), "it would leak")
			check(t, createBoat(t, env, "coracle", 1))
			equal(t, "read as v2", spec(t, env, "v2", "coracle"), fmt.Sprintf("map[paddles:%d]", paddles))

			env = apiservertest.Start(t, apiservertest.Manifests("testdata/config", v2), boatWebhooks(float64(paddles)))
			equal(t, "loaded as v2", spec(t, env, "v1", "loaded"), fmt.Sprintf("map[oars:%d]", 12/paddles))
		})
	}
}
