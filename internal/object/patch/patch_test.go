package patch

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/schema"
)

const (
	byOps      = types.JSONPatchType
	byMerge    = types.MergePatchType
	byStrategy = types.StrategicMergePatchType
)

// patched returns the result as JSON, or the error's status code.
func patched(t testing.TB, kind types.PatchType, object, body string) string {
	target, err := jsonx.DecodeObject([]byte(object))
	if err != nil {
		t.Fatal(err)
	}
	var result any
	p, err := Parse(kind, []byte(body))
	if err == nil {
		result, err = p.Apply(target, &schema.Schema{Properties: map[string]*schema.Schema{
			"keyed": {PatchStrategy: "merge,retainKeys", PatchMergeKey: "k", Items: &schema.Schema{}},
			"set":   {PatchStrategy: "merge"},
			"a":     {},
		}})
	}
	if err != nil {
		return fmt.Sprint(status.Of(err).Code)
	}
	return string(jsonx.Append(nil, result))
}

func repeated(item string, n int) string { return "[" + strings.Repeat(item+",", n-1) + item + "]" }

func TestApply(t *testing.T) {
	for _, tc := range []struct {
		name                string
		kind                types.PatchType
		object, patch, want string
	}{
		{"null removes", byMerge, `{"a":{"b":1,"c":2}}`, `{"a":{"b":null,"d":3}}`, `{"a":{"c":2,"d":3}}`},
		{"new values lose null members", byMerge, `{}`, `{"a":[null,{"b":null}]}`, `{"a":[null,{}]}`},
		{"a list over an object keeps them", byMerge, `{"a":{}}`, `{"a":[{"b":null}]}`, `{"a":[{"b":null}]}`},
		{"a merge patch is an object", byMerge, `{}`, `[]`, "400"},
		{"a merge patch is not null", byMerge, `{}`, `null`, "400"},
		{"integers stay exact", byOps, `{"a":9007199254740993}`, `[{"op":"move","from":"/a","path":"/b"}]`, `{"b":9007199254740993}`},
		{"an absent member is replaced", byOps, `{}`, `[{"op":"replace","path":"/a","value":1}]`, `{"a":1}`},
		{"an item is replaced", byOps, `{"a":[1,2]}`, `[{"op":"replace","path":"/a/-1","value":3}]`, `{"a":[1,3]}`},
		{"absent tests as null", byOps, `{}`, `[{"op":"test","path":"/a","value":null}]`, `{}`},
		{"no value is null", byOps, `{}`, `[{"op":"add","path":"/a"}]`, `{"a":null}`},
		{"the root is replaced", byOps, `{"a":1}`, `[{"op":"replace","path":"","value":{"b":1}}]`, `{"b":1}`},
		{"the root is not added", byOps, `{}`, `[{"op":"add","path":"","value":{}}]`, "422"},
		{"an absent member is copied as null", byOps, `{}`, `[{"op":"copy","from":"/a","path":"/b"}]`, `{"b":null}`},
		{"lists in lists grow", byOps, `{"a":[[1]]}`, `[{"op":"add","path":"/a/0/0","value":0},{"op":"add","path":"/a/0/-","value":2}]`, `{"a":[[0,1,2]]}`},
		{"tokens are unescaped once", byOps, `{}`, `[{"op":"add","path":"/~01~1","value":1}]`, `{"~1/":1}`},
		{"nothing moves into itself", byOps, `{"a":{}}`, `[{"op":"move","from":"/a","path":"/a/b"}]`, "422"},
		{"a failed test", byOps, `{"a":1}`, `[{"op":"test","path":"/a","value":2}]`, "422"},
		{"an unknown operation", byOps, `{}`, `[{"op":"grow","path":"/a"}]`, "422"},
		{"a path is a string", byOps, `{}`, `[{"op":"add","path":1}]`, "400"},
		{"too many operations", byOps, `{}`, repeated(`{"op":"add","path":"/a"}`, maxOperations+1), "413"},
		{"copies are bounded", byOps, `{"a":["` + strings.Repeat("x", 1<<16) + `"]}`, repeated(`{"op":"copy","from":"/a","path":"/a/-"}`, 60), "422"},
		{"items merge by key", byStrategy, `{"keyed":[{"k":1,"a":1}]}`, `{"keyed":[{"k":1,"b":2}]}`, `{"keyed":[{"a":1,"b":2,"k":1}]}`},
		{"other lists are replaced", byStrategy, `{"a":[1]}`, `{"a":[2]}`, `{"a":[2]}`},
		{"a key is required", byStrategy, `{"keyed":[{"k":1}]}`, `{"keyed":[{}]}`, "500"},
		{"an unknown list has no order", byStrategy, `{}`, `{"$setElementOrder/b":[]}`, "500"},
		{"an object is no key", byStrategy, `{"keyed":[{"k":{}}]}`, `{"keyed":[{"k":{}}]}`, "400"},
		{"retainKeys is a list", byStrategy, `{"a":{}}`, `{"a":{"$retainKeys":1}}`, "400"},
		{"merged lists are bounded", byStrategy, `{"set":[1]}`, `{"set":` + repeated("1", maxMergedItems) + `}`, "413"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := patched(t, tc.kind, tc.object, tc.patch); got != tc.want {
				t.Errorf("%.200s patched by %.200s = %.200s, want %s", tc.object, tc.patch, got, tc.want)
			}
		})
	}
}

// The limit counts the stored items, the patch's and those of its order once each, at any depth.
func TestLongListInAnItem(t *testing.T) {
	variables := &schema.Schema{PatchStrategy: "merge", PatchMergeKey: "k", Items: &schema.Schema{}}
	root := layout{s: &schema.Schema{Properties: map[string]*schema.Schema{
		"keyed": {PatchStrategy: "merge", PatchMergeKey: "k", Items: &schema.Schema{Properties: map[string]*schema.Schema{"env": variables}}},
	}}}
	items := func(n int) (list []any) {
		for i := range n {
			list = append(list, map[string]any{"k": int64(i)})
		}
		return list
	}
	for _, tc := range []struct {
		stored, ordered, sent, repeats int
		fits                           bool
	}{
		{1500, 1500, 1, 1, true},
		{2000, 1999, 1, 1, true},
		{2000, 2000, 1, 1, false},
		{3000, 0, 1, 2, false},
		{0, 0, 100, 100, false},
	} {
		object := map[string]any{"keyed": []any{map[string]any{"k": "c", "env": items(tc.stored)}}}
		item := map[string]any{"k": "c", "env": items(tc.sent), "$setElementOrder/env": items(tc.ordered)}
		work := mergeWork([]map[string]any{object}, map[string]any{"keyed": slices.Repeat([]any{item}, tc.repeats)}, root)
		if (work <= maxMergeWork) != tc.fits {
			t.Errorf("%+v: the work is %d, and the limit %d", tc, work, maxMergeWork)
		}
	}
}

func TestComplaints(t *testing.T) {
	p, err := Parse(byOps, []byte(`[{"op":"add","op":"add","path":"/a","to":1}]`))
	if err != nil {
		t.Fatal(err)
	}
	want := `json patch duplicate field "[0].op"; json patch unknown field "[0].to"`
	if got := strings.Join(p.Duplicates, "; "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// FuzzApply checks that no patch panics, and that the answer depends on the input alone.
func FuzzApply(f *testing.F) {
	for _, seed := range []string{
		`[{"op":"test","path":"/a","value":[null]}]`, `[{"op":"replace","path":""}]`, `{"a":{"b":null}}`,
		`{"$setElementOrder/keyed":[{"k":[]}],"keyed":[null]}`, `{"$deleteFromPrimitiveList/set":[{}]}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		const object = `{"a":[null],"keyed":[{"k":1}],"set":[1]}`
		patched(t, byStrategy, object, body)
		for _, kind := range []types.PatchType{byOps, byMerge} {
			if first, second := patched(t, kind, object, body), patched(t, kind, object, body); first != second {
				t.Errorf("%s gave %s, then %s", body, first, second)
			}
		}
	})
}
