package apply

import (
	"fmt"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// typical is an object of about a kilobyte.
const typical = `
metadata: {labels: {app: storefront, part-of: shop, tier: backend, shard: s07}, annotations: {source: git.example.com/shop, commit: 9f2c4e7a}},
spec: {size: %d, port: 8080, args: [--listen=:8080, --log-format=json, --grace=30s, --config=/etc/shop.yaml, --verbose],
  env: {size: "512", ttl: 300s, host: db.example.com, pool: "20", advice: enabled, locale: en-GB, tracing: example.com},
  box: {wide: 1, high: 2}, ref: {name: vault}, boxes: {a: {wide: 1, high: 2}, b: {wide: 1, high: 2}},
  parts: [{id: http, count: 8080}, {id: metrics, count: 9090}, {id: gossip, count: 7946}]}`

func BenchmarkWrite(b *testing.B) {
	k := testKind(testSchema())
	tracker := New(k, relabel)
	update := func(w Write) kind.Object {
		w.Version, w.Manager = &k.Versions[0], "updater"
		tracker.Update(b.Context(), &w)
		return w.Object
	}
	apply := func(live, config kind.Object) kind.Object {
		merged, err := tracker.Apply(b.Context(), &Write{Version: &k.Versions[0], Manager: "applier", Force: true, Live: live, Object: config})
		if err != nil {
			b.Fatal(err)
		}
		return merged
	}
	sized := func(size int) kind.Object { return widget(b, "v1", fmt.Sprintf(typical, size)) }
	withStatus := func(live kind.Object, note string) kind.Object {
		object := jsonx.CloneObject(live)
		object["status"] = widget(b, "v1", "status: {phase: Up, conditions: [{id: Ready, note: "+note+"}]}")["status"]
		return object
	}
	created := update(Write{Object: sized(1)})
	reported := update(Write{Subresource: "status", Live: created, Object: withStatus(created, "a")})
	applied := apply(reported, sized(2))
	fresh, next, config := sized(1), withStatus(reported, "b"), sized(3)
	for name, write := range map[string]func(){
		"create": func() { jsonx.Delete(update(Write{Object: fresh}), "metadata", "managedFields") },
		"status": func() { update(Write{Subresource: "status", Live: reported, Object: next}) },
		"apply":  func() { apply(applied, config) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				write()
			}
		})
	}
}

// TestWideObjectsTakeTheDirectWay applies, reorders and prunes lists that the library would be refused.
func TestWideObjectsTakeTheDirectWay(t *testing.T) {
	const width = maxWidth + maxWidth/10
	k := testKind(testSchema())
	tracker := New(k, relabel)
	config := func(first, step int) kind.Object {
		var tags, parts []any
		for i := range width {
			id := fmt.Sprint(first + i*step)
			tags, parts = append(tags, id), append(parts, map[string]any{"id": id})
		}
		object := widget(t, "v1", "")
		object["spec"] = map[string]any{"tags": tags, "parts": parts}
		return object
	}
	live, err := tracker.Apply(t.Context(), &Write{Version: &k.Versions[0], Manager: "ann", Object: config(0, 1)})
	if err == nil {
		live, err = tracker.Apply(t.Context(), &Write{Version: &k.Versions[0], Manager: "ann", Live: live, Object: config(width/2, -1)})
	}
	if err != nil || !jsonx.Equal(live["spec"], config(width/2, -1)["spec"]) {
		t.Fatalf("the second configuration did not replace the first: %v", err)
	}
	live["apiVersion"] = "example.com/v2"
	_, err = tracker.Apply(t.Context(), &Write{Version: &k.Versions[1], Manager: "ben", Live: live, Object: widget(t, "v2", "")})
	if err == nil || err.Error() != "Request entity too large: "+errTooWide.Error() {
		t.Errorf("at another version the error is %v, want %v", err, errTooWide)
	}
	// Managers that cannot be brought up to date would let a later apply remove what an update has set.
	updated := jsonx.CloneObject(live)
	jsonx.Set(updated, []any{"new"}, "spec", "tags")
	tracker.Update(t.Context(), &Write{Version: &k.Versions[1], Manager: "ben", Live: live, Object: updated})
	if managers := entriesOf(updated); managers != nil {
		t.Errorf("an update that cannot be tracked left %d managers", len(managers))
	}
}

func TestConflictsAreListedWithinBounds(t *testing.T) {
	k := testKind(testSchema())
	tracker := New(k, relabel)
	config := func(value string) kind.Object {
		object, long := widget(t, "v1", ""), strings.Repeat("x", 100_000)
		for i := range 1000 {
			jsonx.Set(object, value, "spec", "free", long, fmt.Sprint(i))
		}
		return object
	}
	live, _ := outcome(t, tracker, Write{Version: &k.Versions[0], Manager: "ann", Object: config("a")}, true)
	_, got := outcome(t, tracker, Write{Version: &k.Versions[0], Manager: "ben", Live: live, Object: config("b")}, true)
	if want := `Apply failed with more conflicts than can be listed, among them some with "ann"`; got != want {
		t.Errorf("got %.200s, want %s", got, want)
	}
}

func BenchmarkManyManagers(b *testing.B) {
	for _, n := range []int{100, 1000, 10000} {
		k := testKind(testSchema())
		tracker, live := New(k, relabel), widget(b, "v1", "")
		var owners managers
		for i := range n {
			name := fmt.Sprint("m", i)
			jsonx.Set(live, "a", "spec", "env", name)
			owners = append(owners, manager{managerID: managerID{name: name}, apiVersion: "example.com/v1", fields: pathSet(".spec.env." + name)})
		}
		owners.writeTo(live)
		config := widget(b, "v1", "spec: {env: {other: a}}")
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, err := tracker.Apply(b.Context(), &Write{Version: &k.Versions[0], Manager: "m0", Live: live, Object: config}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
