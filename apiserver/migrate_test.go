package apiserver_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/storage"
)

// migrate returns how many objects a migration has rewritten.
func (c *caller) migrate(options apiserver.MigrateOptions) (rewritten int, err error) {
	options.Progress = func(done, _ int) { rewritten = done }
	err = c.Migrate(c.t.Context(), options)
	return rewritten, err
}

func (c *caller) mustMigrate(want int, resources ...string) {
	c.t.Helper()
	if got, err := c.migrate(apiserver.MigrateOptions{Resources: resources}); err != nil || got != want {
		c.t.Fatalf("the migration has rewritten %d objects, with %v; want %d", got, err, want)
	}
}

// renaming returns a conversion in which v2 has other names for some fields of v1's spec.
func renaming(names map[string]string) func(context.Context, *kind.Conversion) error {
	return func(_ context.Context, c *kind.Conversion) error {
		for _, object := range c.Objects {
			spec := jsonx.Map(object, "spec")
			for from, to := range names {
				if c.To == "example.com/v1" {
					from, to = to, from
				}
				if value, ok := spec[from]; ok {
					spec[to] = value
					delete(spec, from)
				}
			}
		}
		return nil
	}
}

// A dyingBackend takes no write after some, as if the program had been killed.
type dyingBackend struct {
	storage.Backend
	left atomic.Int64
}

func dyingAfter(writes int64, backend storage.Backend) *dyingBackend {
	b := &dyingBackend{Backend: backend}
	b.left.Store(writes)
	return b
}

func (b *dyingBackend) Commit(ctx context.Context, w storage.Write) (int64, error) {
	if w.Key.Resource == "gizmos.example.com" && b.left.Add(-1) < 0 {
		return 0, storage.ErrUnavailable
	}
	return b.Backend.Commit(ctx, w)
}

func TestThreeReleasesWithAStepBackAndAnInterruption(t *testing.T) {
	const count, list = 12, `{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id],
		items: {type: object, required: [id], properties: {id: {type: integer}, wide: {type: integer}}}}`
	v2 := gizmoVersion(t, "v2", `replicas: {type: integer}, color: {type: string}, pieces: `+list)
	first := gizmosAt(gizmoVersion(t, "v1", `size: {type: integer}, parts: `+list))
	second := gizmosAt(gizmoVersion(t, "v1", `size: {type: integer}, color: {type: string}, parts: `+list), v2)
	second.Convert = renaming(map[string]string{"size": "replicas", "parts": "pieces"})
	third, last := second, gizmosAt(v2)
	third.StorageVersion = "v2"

	p := newProgram(t)
	each := func(do func(name string)) {
		for i := range count {
			do(fmt.Sprint("g", i))
		}
	}
	c := p.release(first)
	each(func(name string) { c.applyGizmo(201, "v1", "ann", name, `"size":1,"parts":[{"id":1},{"id":2}]`) })
	c = p.release(second)
	each(func(name string) { c.applyGizmo(200, "v1", "ben", name, `"color":"red","parts":[{"id":1,"wide":5}]`) })
	c = p.release(first)
	each(func(name string) { c.want(200, "PATCH", gizmos+"/"+name+"/status", `{status: {phase: Up}}`) })

	c = p.start(apiserver.Config{Kinds: []kind.Kind{third}, Storage: dyingAfter(5, p.stop())})
	if _, err := c.migrate(apiserver.MigrateOptions{}); !errors.Is(err, storage.ErrUnavailable) {
		t.Fatalf("the interrupted migration ended with %v", err)
	}
	p.refused(apiserver.Config{Kinds: []kind.Kind{last}}, "stored as example.com/v1")
	p.refused(apiserver.Config{Kinds: []kind.Kind{first}}, "stored as example.com/v2")
	c = p.release(third)
	c.mustMigrate(count - 5)
	c.mustMigrate(0)

	c = p.release(last)
	path := atVersion("v2", gizmos) + "/"
	each(func(name string) {
		c.wantSpec(path+name, `{"color":"red","pieces":[{"id":1,"wide":5},{"id":2}],"replicas":1}`)
		contains(t, c.want(200, "GET", path+name, "").text, `"generation":2`, `"phase":"Up"`)
	})
	contains(t, c.applyGizmo(409, "v2", "cat", "g0", `"replicas":2`).text, `conflict with \"ann\"`)
	contains(t, c.applyGizmo(409, "v2", "cat", "g0", `"pieces":[{"id":1,"wide":6}]`).text, `conflict with \"ben\"`)
	c.applyGizmo(200, "v2", "ann", "g0", `"replicas":2`)
	c.wantSpec(path+"g0", `{"color":"red","pieces":[{"id":1,"wide":5}],"replicas":2}`)
}

func TestUnknownFieldsAreDroppedOnlyOnRequest(t *testing.T) {
	p := newProgram(t)
	wide := gizmosAt(gizmoVersion(t, "v1", `size: {type: integer}, note: {type: string}`))
	p.release(wide).want(201, "POST", gizmos, gizmo("a", `"size":1,"note":"hello"`))

	moved := gizmosAt(gizmoVersion(t, "v2", `size: {type: integer}, color: {type: string}`), gizmoVersion(t, "v1", `size: {type: integer}`))
	c, path := p.release(moved), atVersion("v2", gizmos)+"/a"
	c.want(200, "PATCH", path, `{spec: {size: 2}}`)
	contains(t, c.want(500, "PATCH", path, `{spec: {color: red}}`).text, "does not fit into example.com/v1", "spec.note")
	_, err := c.migrate(apiserver.MigrateOptions{})
	contains(t, fmt.Sprint(err), `"default/a"`, "spec.note", "DropUnknownFields")
	p.release(wide).wantSpec(gizmos+"/a", `{"note":"hello","size":2}`)

	c = p.release(moved)
	_, err = c.migrate(apiserver.MigrateOptions{DropUnknownFields: true})
	check(t, err)
	c.want(200, "PATCH", path, `{spec: {color: red}}`)
	if strings.Contains(c.backup(), "hello") {
		t.Error("the field is still stored")
	}
}

// gizmoCRD returns a definition that is stored at the first of its versions.
func gizmoCRD(versions ...string) string {
	for i, name := range versions {
		versions[i] = fmt.Sprintf(`{name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s: {type: integer}}}}}}}`,
			name, i == 0, map[string]string{"v1": "size", "v2": "replicas"}[name])
	}
	return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gizmos.example.com}, spec: {
		group: example.com, scope: Namespaced, names: {plural: gizmos, kind: Gizmo}, versions: [` + strings.Join(versions, ", ") + `]}}`
}

func TestMigratingADefinitionLetsItsOldVersionGo(t *testing.T) {
	var config apiserver.Config
	var broken atomic.Bool
	config.Conversions = map[string]func(context.Context, *kind.Conversion) error{"gizmos.example.com": func(ctx context.Context, c *kind.Conversion) error {
		switch jsonx.String(c.Objects[0], "metadata", "name") {
		case "bad":
			if broken.Load() {
				return errors.New("out of order")
			}
		case "whole":
			_ = c.Objects[0]["spec"].(kind.Object) // panics on a part of the object
		}
		return renaming(map[string]string{"size": "replicas"})(ctx, c)
	}}
	c := boot(t, config, gizmoCRD("v1"))
	for _, name := range []string{"bad", "good", "whole"} {
		c.applyGizmo(201, "v1", "ann", name, `"size":1`)
	}
	check(t, c.apply(gizmoCRD("v2", "v1")))

	broken.Store(true)
	rewritten, err := c.migrate(apiserver.MigrateOptions{})
	contains(t, fmt.Sprint(rewritten, " ", err), "2 ", `gizmos.example.com "default/bad"`, "out of order")
	contains(t, fmt.Sprint(c.apply(gizmoCRD("v2"))), "status.storedVersions")
	broken.Store(false)
	c.mustMigrate(1, "gizmos.example.com")
	check(t, c.apply(gizmoCRD("v2")))
	for _, name := range []string{"good", "whole"} {
		contains(t, c.applyGizmo(409, "v2", "ben", name, `"replicas":2`).text, `conflict with \"ann\"`)
	}

	_, err = c.migrate(apiserver.MigrateOptions{Resources: []string{"gizmos"}})
	contains(t, fmt.Sprint(err), `no resource is named "gizmos"`)
}

func TestAMigrationNeedsTheRightToEveryResource(t *testing.T) {
	c := boot(t, apiserver.Config{},
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: paths}, rules: [{nonResourceURLs: ["*"], verbs: ["*"]}]}`,
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: paths},
		  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: paths}, subjects: [{kind: User, name: ann}]}`)
	c.as("ann").want(403, "POST", "/migrate", "")
	c.want(405, "GET", "/migrate", "")
	contains(t, c.want(200, "POST", "/migrate", "").text, `{"done":0,"total":0,"finished":true}`)
}
