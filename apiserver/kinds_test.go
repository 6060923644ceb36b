package apiserver_test

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/schema"
)

const gizmos = "/apis/example.com/v1/namespaces/default/gizmos"

// gizmoKind returns a kind in Go whose spec has the given schema, which is written in YAML.
func gizmoKind(t *testing.T, spec string) kind.Kind {
	t.Helper()
	text, err := yaml.YAMLToJSON([]byte(`{type: object, properties: {spec: ` + spec + `}}`))
	check(t, err)
	root, err := schema.Parse(text)
	check(t, err)
	return kind.Kind{
		Group: "example.com", Name: "Gizmo", Plural: "gizmos", Namespaced: true,
		Versions: []kind.Version{{Name: "v1", Schema: func() *schema.Schema { return root }}},
	}
}

const sized = `{type: object, properties: {size: {type: integer, minimum: 0}}}`

func gizmo(name, spec string) string {
	return strings.Replace(gadget(name, spec), "Gadget", "Gizmo", 1)
}

func TestApplyTriesObjectsAsADryRunAndWithoutAfterWrite(t *testing.T) {
	k, calls := gizmoKind(t, sized), []string{}
	k.AfterWrite = func(_ context.Context, r *kind.Request) { calls = append(calls, "stored "+r.Name) }
	c := boot(t, apiserver.Config{Kinds: []kind.Kind{k}, Admission: []admission.Plugin{admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
		if r.Resource.Resource == "gizmos" && !r.DryRun {
			calls = append(calls, "admitted "+r.Name)
		}
		return nil
	})}})
	if c.apply(gizmo("tried", ""), gizmo("refused", `"size":-1`)) == nil {
		t.Error("a negative size was applied")
	}
	check(t, c.apply(gizmo("a", ""), gizmo("b", "")))
	if want := []string{"admitted a", "stored a", "admitted b", "stored b"}; !slices.Equal(calls, want) {
		t.Errorf("got the calls %q, want %q", calls, want)
	}
}

func TestAfterWriteSeesEachVersionInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k, seen := gizmoKind(t, sized), []int{}
		k.AfterWrite = func(ctx context.Context, r *kind.Request) {
			version, _ := strconv.Atoi(jsonx.String(r.Object, "metadata", "resourceVersion"))
			time.Sleep(time.Duration(version%3) * time.Millisecond)
			seen = append(seen, version)
			if r.OldObject == nil { // a write to its own object must not wait for this call
				_, err := r.Client.Update(ctx, admission.Ref{Group: "example.com", Resource: "gizmos", Namespace: "default", Name: r.Name},
					func(object kind.Object) error { jsonx.Set(object, int64(99), "spec", "size"); return nil })
				check(t, err)
			}
		}
		c, began := boot(t, apiserver.Config{Kinds: []kind.Kind{k}}), time.Now()
		c.want(201, "POST", gizmos, gizmo("a", ""))
		var writers sync.WaitGroup
		for i := range 20 {
			writers.Go(func() { c.do("PATCH", gizmos+"/a", fmt.Sprintf(`{"spec":{"size":%d}}`, i)) })
		}
		writers.Wait()
		if len(seen) != 22 || seen[0] == 0 || !slices.IsSorted(seen) || time.Since(began) > time.Second {
			t.Errorf("after %v, AfterWrite has seen the versions %v; want 22 that rise", time.Since(began), seen)
		}
	})
}

func TestAPanicInAfterWriteDuringACascadeIsLogged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := gizmoKind(t, sized)
		k.AfterWrite = func(_ context.Context, r *kind.Request) {
			if r.Object == nil {
				panic("no such volume")
			}
		}
		var log bytes.Buffer
		c := boot(t, apiserver.Config{Kinds: []kind.Kind{k}, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		c.want(201, "POST", "/api/v1/namespaces", named("shop"))
		c.want(201, "POST", strings.Replace(gizmos, "default", "shop", 1), gizmo("a", ""))
		c.want(200, "DELETE", "/api/v1/namespaces/shop", "")
		synctest.Wait()
		c.want(404, "GET", "/api/v1/namespaces/shop", "")
		check(t, c.Close())
		contains(t, log.String(), "AfterWrite of gizmos.example.com", "no such volume", "kinds_test.go")
	})
}

func TestAKindsFunctionsGetOnlyWhatFitsTheSchema(t *testing.T) {
	size := func(r *kind.Request) int64 { return r.Object["spec"].(kind.Object)["size"].(int64) }
	k, input := gizmoKind(t, sized), gizmoKind(t, sized)
	k.Default = func(_ context.Context, r *kind.Request) { size(r) }
	k.Prepare = func(_ context.Context, r *kind.Request) error { size(r); return nil }
	k.Validate = func(_ context.Context, r *kind.Request) field.ErrorList {
		if size(r) < 0 {
			t.Error("Validate was asked about a size below the schema's minimum")
		}
		return nil
	}
	k.Versions[0].Subresources = []kind.Subresource{{
		Name: "grow", Input: &input, Create: func(_ context.Context, r *kind.Request) (kind.Object, error) { size(r); return nil, nil },
	}}
	c := boot(t, apiserver.Config{Kinds: []kind.Kind{k}})
	for _, path := range []string{gizmos, gizmos + "/a/grow"} {
		for _, wrong := range []string{`"big"`, `2.5`, `-1`, `[]`} {
			contains(t, c.want(422, "POST", path, gizmo("a", `"size":`+wrong)).text, "spec.size")
		}
		c.want(201, "POST", path, gizmo("a", `"size":3.0`))
	}
	c.want(200, "PATCH", gizmos+"/a", `{"spec":{"size":4e0}}`)
	c.want(422, "PATCH", gizmos+"/a", `{"spec":{"size":"big"}}`)
}

func TestNewRefusesAKindThatCannotWork(t *testing.T) {
	for spec, want := range map[string]string{
		`{type: strnig}`: "strnig",
		`{type: integer, x-kubernetes-validations: [{rule: slef > 0}]}`: "slef",
		`{type: string, pattern: "("}`:                                  "pattern",
		`{properties: {a: {type: string, pattern: "("}}}`:               "pattern",
		`{type: integer, default: one}`:                                 "default",
		// A CRD may have none of these, but they work.
		`{properties: {a: {type: string}}}`:                                                                            "",
		`{type: array, items: {type: string}, uniqueItems: true}`:                                                      "",
		`{type: array, items: {type: string}, x-kubernetes-validations: [{rule: "self.all(a, self.all(b, a == b))"}]}`: "",
	} {
		server, err := apiserver.New(apiserver.Config{Kinds: []kind.Kind{gizmoKind(t, spec)}})
		switch {
		case err == nil && want == "":
			check(t, server.Close())
		case err == nil || want == "":
			t.Errorf("New with %s = %v, want %q", spec, err, want)
		default:
			contains(t, err.Error(), "Gizmo", "spec", want)
		}
	}
	k := gizmoKind(t, sized)
	k.Versions[0].Columns = []kind.Column{{Name: "Size", Path: ".spec[size"}}
	if _, err := apiserver.New(apiserver.Config{Kinds: []kind.Kind{k}}); err == nil || !strings.Contains(err.Error(), "column Size") {
		t.Errorf("New with a malformed column = %v", err)
	}
}

func TestOnlyOneObjectHoldsAClaim(t *testing.T) {
	k := gizmoKind(t, sized)
	k.Claims = func(object kind.Object) []string { return []string{fmt.Sprint(jsonx.Get(object, "spec", "size"))} }
	c := boot(t, apiserver.Config{Kinds: []kind.Kind{k}})
	var holders atomic.Int32
	var rivals sync.WaitGroup
	for i := range 16 {
		rivals.Go(func() {
			if c.do("POST", gizmos, gizmo(fmt.Sprint("g", i), `"size":1`)).code == http.StatusCreated {
				holders.Add(1)
			}
		})
	}
	rivals.Wait()
	if holders.Load() != 1 {
		t.Errorf("%d objects hold one claim", holders.Load())
	}
	c.want(201, "POST", gizmos, gizmo("other", `"size":2`))
	contains(t, c.want(409, "PATCH", gizmos+"/other", `{"spec":{"size":1}}`).text, "holds the claim")
	c.want(200, "PATCH", gizmos+"/other", `{"metadata":{"labels":{"a":"b"}}}`)
}

func TestAnyChoiceOfWorkloadKindsKeepsItsPlugins(t *testing.T) {
	only := func(plural string) *caller {
		kinds := slices.DeleteFunc(workloads.Kinds(workloads.Options{}), func(k kind.Kind) bool { return k.Plural != plural })
		return boot(t, apiserver.Config{Kinds: kinds})
	}
	contains(t, only("persistentvolumeclaims").want(201, "POST", inDefault+"persistentvolumeclaims", dataClaim).text, "pvc-protection")
	contains(t, only("pods").want(201, "POST", inDefault+"pods", `{metadata: {name: p}, spec: {containers: [{name: c, image: i}]}}`).text, "kube-api-access")
}

const dataClaim = `{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`

func TestProtectionEndsWithTheLastUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := boot(t, apiserver.Config{Kinds: workloads.Kinds(workloads.Options{}), Controllers: []string{"namespace", "serviceaccount"}})
		const shop, volumes, classes = "/api/v1/namespaces/shop", "/api/v1/persistentvolumes", "/apis/storage.k8s.io/v1/volumeattributesclasses"
		settled := func(code int, path string) {
			t.Helper()
			synctest.Wait()
			c.want(code, "GET", path, "")
		}
		c.want(201, "POST", "/api/v1/namespaces", named("shop"))
		c.want(201, "POST", shop+"/persistentvolumeclaims", dataClaim)
		c.want(201, "POST", shop+"/pods", `{metadata: {name: p}, spec: {nodeName: node, containers: [{name: c, image: i}], `+
			`volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}`)
		c.want(200, "DELETE", shop+"/persistentvolumeclaims/data", "")
		settled(200, shop+"/persistentvolumeclaims/data")
		c.want(200, "DELETE", shop+"/pods/p?gracePeriodSeconds=0", "")
		settled(404, shop+"/persistentvolumeclaims/data")

		c.want(201, "POST", shop+"/persistentvolumeclaims", dataClaim)
		c.want(200, "DELETE", shop, "")
		settled(404, shop)

		c.want(201, "POST", classes, `{metadata: {name: fast}, driverName: example.com, parameters: {a: b}}`)
		c.want(201, "POST", volumes, `{metadata: {name: v}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, `+
			`csi: {driver: example.com, volumeHandle: h}, volumeAttributesClassName: fast}}`)
		c.want(200, "PATCH", volumes+"/v/status", `{status: {phase: Bound}}`)
		c.want(200, "DELETE", volumes+"/v", "")
		c.want(200, "DELETE", classes+"/fast", "")
		settled(200, volumes+"/v")
		settled(200, classes+"/fast")
		c.want(200, "PATCH", volumes+"/v/status", `{status: {phase: Released}}`)
		settled(404, volumes+"/v")
		settled(404, classes+"/fast")
	})
}
