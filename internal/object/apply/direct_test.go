package apply

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/schema"
)

var histories = flag.Int("histories", 100, "random histories that the two ways are compared on")

// testSchema has every topology.
func testSchema() *schema.Schema {
	type props = map[string]*schema.Schema
	str, number := &schema.Schema{Type: "string"}, &schema.Schema{Type: "integer"}
	set := &schema.Schema{Type: "array", ListType: "set", Items: str}
	box := &schema.Schema{Type: "object", Properties: props{"wide": number, "high": number}}
	keyed := func(item props, keys ...string) *schema.Schema {
		return &schema.Schema{Type: "array", ListType: "map", ListMapKeys: keys, Items: &schema.Schema{Type: "object", Properties: item}}
	}
	return &schema.Schema{Type: "object", Properties: props{
		"spec": {Type: "object", Properties: props{
			"size": number, "box": box, "tags": set,
			"port":  {IntOrString: true},
			"args":  {Type: "array", Items: str},
			"env":   {Type: "object", AdditionalProperties: str},
			"boxes": {Type: "object", AdditionalProperties: box},
			"ref":   {Type: "object", MapType: "atomic", Properties: props{"name": str, "tags": set}},
			"free":  {Type: "object", PreserveUnknownFields: true, Properties: props{"box": box}},
			"parts": keyed(props{"id": str, "count": number, "box": box, "tags": set}, "id"),
			"doors": keyed(props{"side": {Type: "string", Default: "a"}, "floor": number, "sign": str}, "side", "floor"),
			"links": {Type: "array", ListType: "map", ListMapKeys: []string{"id"},
				Items: &schema.Schema{Type: "object", MapType: "atomic", Properties: props{"id": str, "count": number}}},
		}},
		"status": {Type: "object", Properties: props{"phase": str, "conditions": keyed(props{"id": str, "note": str}, "id")}},
	}}
}

func testKind(s *schema.Schema) *kind.Kind {
	get := func() *schema.Schema { return s }
	scale := &kind.Scale{SpecReplicasPath: ".spec.size"}
	return &kind.Kind{Group: "example.com", Name: "Widget", Versions: []kind.Version{
		{Name: "v1", Status: true, Scale: scale, Schema: get}, {Name: "v2", Status: true, Scale: scale, Schema: get},
	}}
}

func relabel(_ context.Context, object kind.Object, apiVersion string) (kind.Object, error) {
	object = jsonx.CloneObject(object)
	object["apiVersion"] = apiVersion
	return object, nil
}

// A generator makes values from a small range, so that writes often meet. One in odd is strange.
type generator struct {
	*rand.Rand
	odd int
}

func (g generator) strange() bool { return g.IntN(g.odd) == 0 }

func (g generator) word() string { return []string{"a", "b", "c", "d", `<"é">`}[g.IntN(5)] }

func (g generator) value(s *schema.Schema, depth int) any {
	if g.strange() {
		return []any{nil, nil, nil, map[string]any{}, []any{}, true}[g.IntN(6)]
	}
	if s == nil {
		s = &schema.Schema{Type: []string{"string", "array", "object", "object"}[g.IntN(4-min(depth/2, 3))], PreserveUnknownFields: true}
	}
	switch s.Type {
	case "string":
		return g.word()
	case "object":
		return g.object(s, depth)
	case "array":
		return g.list(s, depth)
	}
	return int64(g.IntN(3))
}

func (g generator) object(s *schema.Schema, depth int) map[string]any {
	object := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if g.IntN(5) < 2 || depth == 0 && g.IntN(4) > 0 {
			object[name] = g.value(s.Properties[name], depth+1)
		}
	}
	if s.AdditionalProperties != nil || s.PreserveUnknownFields {
		for range g.IntN(3) {
			object[g.word()] = g.value(s.AdditionalProperties, depth+1)
		}
	}
	return object
}

func (g generator) list(s *schema.Schema, depth int) []any {
	list, seen := []any{}, map[string]bool{}
	for range 1 + g.IntN(5) {
		item := g.value(s.Items, depth+2)
		id := fmt.Sprint(item)
		if object, ok := item.(map[string]any); ok && s.ListMapKeys != nil {
			id = ""
			for _, name := range s.ListMapKeys {
				key := s.Items.Properties[name]
				object[name] = generator{g.Rand, 1 << 30}.value(key, 0)
				id += fmt.Sprint(object[name])
				if object[name] == key.Default && g.IntN(2) == 0 {
					delete(object, name)
				}
			}
		}
		if !seen[id] || g.strange() {
			list, seen[id] = append(list, item), true
		}
	}
	return list
}

func (g generator) widget(s *schema.Schema) kind.Object {
	object := g.object(s, 0)
	object["apiVersion"], object["kind"], object["metadata"] = "example.com/v1", "Widget", map[string]any{"name": "w"}
	if g.IntN(2) == 0 {
		jsonx.Set(object, g.word(), "metadata", "labels", g.word())
	}
	return object
}

// outcome makes a write on copies, and checks that it leaves alone what it must.
func outcome(t *testing.T, tracker *Tracker, w Write, apply bool) (kind.Object, string) {
	live, sent := w.Live, w.Object
	w.Live, w.Object = jsonx.CloneObject(live), jsonx.CloneObject(sent)
	result, err := w.Object, error(nil)
	if apply {
		result, err = tracker.Apply(t.Context(), &w)
	} else {
		tracker.Update(t.Context(), &w)
	}
	if !jsonx.Equal(w.Live, live) || apply && !jsonx.Equal(w.Object, sent) {
		t.Fatalf("the write changed its input: %s", show(w.Live))
	}
	if err != nil {
		lines := strings.Split(status.Of(err).Message, "\n")
		if status.Of(err).Code == 500 {
			lines = []string{"500"} // which problems the library names depends on the order of a map
		}
		return nil, strings.Join(lines, " ")
	}
	return result, show(result)
}

func show(v any) string { return string(jsonx.Append(nil, v)) }

func twoWays(s *schema.Schema) (k *kind.Kind, direct, library *Tracker) {
	k = testKind(s)
	direct, library = New(k, relabel), New(k, relabel)
	library.libraryOnly = true
	return k, direct, library
}

// coarserSchema is testSchema after some of its parts have become atomic, and some the opposite.
func coarserSchema() *schema.Schema {
	s := testSchema()
	spec := s.Properties["spec"].Properties
	spec["box"].MapType, spec["tags"].ListType, spec["ref"].MapType = "atomic", "atomic", ""
	return s
}

// TestDirectWayAgreesWithTheLibrary plays random histories of applies and updates both ways.
func TestDirectWayAgreesWithTheLibrary(t *testing.T) {
	s := testSchema()
	k, direct, library := twoWays(s)
	synctest.Test(t, func(t *testing.T) {
		applies, directApplies := 0, 0
		for seed := range uint64(*histories) {
			g := generator{rand.New(rand.NewPCG(seed, 1)), []int{1 << 30, 100, 25}[seed%3]}
			var live kind.Object
			last := map[string]kind.Object{}
			k, direct, library := k, direct, library
			for step := range 8 {
				if step == 5 && seed%4 == 1 {
					k, direct, library = twoWays(coarserSchema())
				}
				time.Sleep(time.Duration(g.IntN(2)) * time.Second)
				w := Write{Version: &k.Versions[0], Manager: "m" + fmt.Sprint(g.IntN(3)), Force: g.IntN(4) > 0, Live: live, Object: g.widget(s)}
				if before := last[w.Manager]; before != nil && g.IntN(2) == 0 { // much the same again
					w.Object = jsonx.CloneObject(before)
					jsonx.Set(w.Object, g.word(), "spec", "env", g.word())
				}
				last[w.Manager] = w.Object
				if live != nil && g.IntN(6) == 0 {
					w.Subresource = "status"
				}
				apply := g.IntN(3) > 0
				result, got := outcome(t, direct, w, apply)
				if _, want := outcome(t, library, w, apply); got != want {
					t.Fatalf("seed %d, step %d, apply %v by %s %s\nlive %s\nsent %s\ngot  %s\nwant %s",
						seed, step, apply, w.Manager, w.Subresource, show(live), show(w.Object), got, want)
				}
				if apply && seed%3 == 0 {
					applies++
					if isDirect(direct, w) {
						directApplies++
					}
				}
				if result != nil {
					live = result
				}
			}
		}
		if directApplies < applies*9/10 {
			t.Errorf("only %d of %d ordinary applies took the direct way", directApplies, applies)
		}
	})
}

func isDirect(tracker *Tracker, w Write) bool {
	a := tracker.begin(context.Background(), &w)
	owners, _ := a.stored()
	self := managerID{name: w.Manager, subresource: w.Subresource}
	owners.ensure(self, a.apiVersion)
	_, err := a.applyDirectly(owners, self, true)
	return err == nil
}
