package workloads_test

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/schema"
)

// generate returns a value of a schema's shape, whose contents are mostly nonsense.
func generate(r *rand.Rand, s *schema.Schema) any {
	switch {
	case s.IntOrString:
		return []any{"1", "0", "-1", "2e400", "0.5", int64(7)}[r.IntN(6)]
	case s.Format == "date-time":
		return "2020-01-02T03:04:05Z"
	case s.Type == "string":
		texts := []string{"", "a", "b", "A b", "/", "None", "Always", "In", "cpu", "10.0.0.7", "10.0.0.0/8", "::1", "1-3", "TZ=", "Resource", "LoadBalancer"}
		return texts[r.IntN(len(texts))]
	case s.Type == "integer":
		return []int64{0, 1, -1, 80, 1<<31 - 1}[r.IntN(5)]
	case s.Type == "boolean":
		return r.IntN(2) == 0
	case s.Type == "array":
		return []any{generate(r, s.Items), generate(r, s.Items)}[:1+r.IntN(2)]
	case s.AdditionalProperties != nil:
		return kind.Object{[]string{"", "cpu", "storage", "hugepages-0", "a.b/c"}[r.IntN(5)]: generate(r, s.AdditionalProperties)}
	}
	object := kind.Object{}
	for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
		if r.IntN(len(s.Properties)) < 2+len(s.Properties)/5 && key != "managedFields" {
			object[key] = generate(r, s.Properties[key])
		}
	}
	return object
}

// Whatever an object holds, defaults settle at once, and nothing that only reads it panics or changes it.
func TestAnyObject(t *testing.T) {
	for _, k := range workloads.Kinds(workloads.Options{}) {
		if k.Adjust != nil {
			k.Adjust(&k, release.Default())
		}
		for _, v := range k.Versions {
			t.Run(k.Name+"/"+v.Name, func(t *testing.T) {
				r := rand.New(rand.NewPCG(1, 2))
				var old kind.Object
				for range 120 {
					object := generate(r, v.Schema()).(kind.Object)
					object["apiVersion"], object["kind"] = strings.TrimPrefix(k.Group+"/"+v.Name, "/"), k.Name
					jsonx.Ensure(object, "metadata")
					if _, err := v.Codec.Normalize(object); err != nil {
						t.Fatal(err)
					}
					checkDefaults(t, k, v, object)
					checkReaders(t, k, v, object, old)
					checkStatusPrepare(t, k, v, object)
					old = object
				}
			})
		}
	}
}

func checkDefaults(t *testing.T, k kind.Kind, v kind.Version, object kind.Object) {
	var texts [2]string
	for i := range texts {
		if k.Default != nil {
			k.Default(t.Context(), &kind.Request{Object: object, Version: v.Name})
		}
		if unknown, err := v.Codec.Normalize(object); err != nil || unknown != nil {
			t.Fatalf("Default made %v unknown, or a wrong type: %v", unknown, err)
		}
		texts[i] = string(jsonx.Append(nil, object))
	}
	if texts[0] != texts[1] {
		t.Fatalf("a second Default changed\n%s\nto\n%s", texts[0], texts[1])
	}
}

// The engine shares the rest of the stored object with a write to the status.
func checkStatusPrepare(t *testing.T, k kind.Kind, v kind.Version, object kind.Object) {
	r := &kind.Request{Client: blankObjects{}, Object: jsonx.CloneObject(object), Version: v.Name}
	if k.Prepare == nil || !v.Status || k.Claims != nil || k.Prepare(t.Context(), r) != nil { // a claim needs a server
		return
	}
	stored := r.Object
	r.Object, r.OldObject, r.Subresource = jsonx.CloneObject(stored), stored, "status"
	if err := k.Prepare(t.Context(), r); err != nil {
		t.Fatal(err)
	}
	if got, want := rule.Of(r.Object).Without("metadata", "status"), rule.Of(stored).Without("metadata", "status"); !jsonx.Equal(got, want) {
		t.Fatalf("preparing the status changed\n%s\nto\n%s", jsonx.Append(nil, want), jsonx.Append(nil, got))
	}
}

// blankObjects is a Client that finds an empty object under every name.
type blankObjects struct{ admission.Client }

func (blankObjects) Get(context.Context, admission.Ref) (kind.Object, error) {
	return kind.Object{}, nil
}

func checkReaders(t *testing.T, k kind.Kind, v kind.Version, object, old kind.Object) {
	before := string(jsonx.Append(nil, []any{object, old}))
	k.Validate(t.Context(), &kind.Request{Client: blankObjects{}, Object: object, Version: v.Name})
	subresources := []string{"", "status"}
	if k.Name == "Pod" {
		subresources = append(subresources, "resize", "ephemeralcontainers")
	}
	for _, subresource := range subresources {
		if old != nil {
			k.Validate(t.Context(), &kind.Request{Client: blankObjects{}, Object: object, OldObject: old, Version: v.Name, Subresource: subresource})
		}
	}
	for _, column := range v.Columns {
		column.Value(object)
	}
	if after := string(jsonx.Append(nil, []any{object, old})); after != before {
		t.Fatalf("reading changed\n%s\nto\n%s", before, after)
	}
	for _, other := range k.Versions {
		if other.Name == v.Name {
			continue
		}
		if err := k.Convert(t.Context(), &kind.Conversion{Objects: []kind.Object{jsonx.CloneObject(object)}, To: k.Group + "/" + other.Name}); err != nil {
			t.Fatalf("converting %s: %v", before, err)
		}
	}
}

// A long value that many items refer to must not be repeated for each.
func TestLargeObjectsAreRefusedBriefly(t *testing.T) {
	c := start(t, apiserver.Config{}, workloads.Options{})
	long := strings.Repeat("x", 100_000)
	many := func(item string) string { return "[" + strings.Repeat(item+",", 1999) + item + "]" }
	for name, pod := range map[string]string{
		"label keys": `"metadata":{"name":"p","labels":{"a":"` + long + `"}},"spec":{"topologySpreadConstraints":[{"labelSelector":{},"matchLabelKeys":` + many(`"a"`) + `}]}`,
		"claims":     `"spec":{"resourceClaims":[{"name":"` + long + `"}],"resources":{"claims":` + many(`{"name":"a"}`) + `}}`,
		"paths":      `"spec":{"volumes":[{"name":"v","projected":{"sources":[{"secret":{"name":"` + long + `","items":` + many(`{"key":"k","path":"p"}`) + `}}]}}]}`,
		"exponent":   `"spec":{"containers":[{"resources":{"limits":{"cpu":"1"},"requests":{"cpu":"1e400"}}}]}`,
	} {
		if size := len(jsonx.Append(nil, c.want(422, "POST", core+"pods", "{"+pod+"}").V)); size > 2<<20 {
			t.Errorf("%s: the answer to %d bytes has %d", name, len(pod), size)
		}
	}
}

func BenchmarkKinds(b *testing.B) {
	for b.Loop() {
		workloads.Kinds(workloads.Options{})
	}
}
