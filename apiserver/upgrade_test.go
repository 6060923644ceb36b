package apiserver_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/schema"
	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/bolt"
)

// A program is the releases of one program, which take turns on one file.
type program struct {
	t       *testing.T
	file    string
	running *caller
}

func newProgram(t *testing.T) *program {
	return &program{t: t, file: filepath.Join(t.TempDir(), "state.db")}
}

// stop ends the release that runs, and opens its file.
func (p *program) stop() storage.Backend {
	p.t.Helper()
	if p.running != nil {
		check(p.t, p.running.Close())
	}
	db, err := bolt.Open(p.file)
	check(p.t, err)
	return db
}

func (p *program) start(config apiserver.Config) *caller {
	p.t.Helper()
	if config.Storage == nil {
		config.Storage = p.stop()
	}
	p.running = boot(p.t, config)
	return p.running
}

func (p *program) release(kinds ...kind.Kind) *caller {
	p.t.Helper()
	return p.start(apiserver.Config{Kinds: kinds})
}

// refused expects a release not to start, with an error that has some parts, and to leave the file as it is.
func (p *program) refused(config apiserver.Config, parts ...string) {
	p.t.Helper()
	config.Storage = p.stop()
	before := readFile(p.t, p.file)
	server, err := apiserver.New(config)
	if err == nil {
		p.t.Fatalf("the server has started, and closes with %v", server.Close())
	}
	contains(p.t, err.Error(), parts...)
	if readFile(p.t, p.file) != before {
		p.t.Error("the file has changed")
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

// gizmoVersion returns a version with a status, whose spec has some properties.
func gizmoVersion(t *testing.T, name, properties string) kind.Version {
	root := gizmoKind(t, `{type: object, properties: {`+properties+`}}`).Versions[0].Schema()
	root.Properties["status"] = &schema.Schema{Type: "object", Properties: map[string]*schema.Schema{"phase": {Type: "string"}}}
	return kind.Version{Name: name, Status: true, Schema: func() *schema.Schema { return root }}
}

// gizmosAt returns a kind that is stored at the first of its versions.
func gizmosAt(versions ...kind.Version) kind.Kind {
	return kind.Kind{Group: "example.com", Name: "Gizmo", Plural: "gizmos", Namespaced: true, Versions: versions}
}

func atVersion(version, text string) string {
	return strings.Replace(text, "example.com/v1", "example.com/"+version, 1)
}

func (c *caller) applyGizmo(code int, version, manager, name, spec string) answer {
	c.t.Helper()
	return c.want(code, "PATCH", atVersion(version, gizmos)+"/"+name+"?fieldManager="+manager, atVersion(version, gizmo(name, spec)), "Content-Type", applyPatch)
}

func (c *caller) wantSpec(path, want string) {
	c.t.Helper()
	if got := string(jsonx.Append(nil, c.want(200, "GET", path, "").object()["spec"])); got != want {
		c.t.Errorf("the spec of %s is %s, want %s", path, got, want)
	}
}

func TestAnOlderReleaseKeepsNewerFields(t *testing.T) {
	const properties = `size: {type: integer}, box: {type: object, properties: {wide: {type: integer}, MORE}},
		named: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id], items: {type: object, required: [id], properties: {id: {type: integer}, wide: {type: integer}, MORE}}},
		plain: {type: array, items: {type: object, properties: {id: {type: integer}, MORE}}}, MORE`
	older := gizmosAt(gizmoVersion(t, "v1", strings.ReplaceAll(properties, "MORE", "")))
	newer := gizmosAt(gizmoVersion(t, "v1", strings.ReplaceAll(properties, "MORE", "new: {type: string}")))
	const (
		box   = `"box":{"new":"b","wide":1}`
		named = `"named":[{"id":1,"new":"n1"},{"id":2,"new":"n2"}]`
		plain = `"plain":[{"id":1,"new":"p1"},{"id":2,"new":"p2"}]`
		whole = box + "," + named + `,"new":"top",` + plain + `,"size":1`
	)
	cases := []struct{ name, subresource, patch, from, to string }{
		{"status", "/status", `{status: {phase: Up}}`, "", ""},
		{"label", "", `{metadata: {labels: {a: b}}}`, "", ""},
		{"sibling", "", `{spec: {size: 2}}`, `"size":1`, `"size":2`},
		{"parent-removed", "", `{spec: {box: null}}`, box + ",", ""},
		{"by-key", "", `{spec: {named: [{id: 3}, {id: 2, wide: 1}]}}`, named, `"named":[{"id":3},{"id":2,"new":"n2","wide":1}]`},
		{"by-value", "", `{spec: {plain: [{id: 2}, {id: 3}]}}`, plain, `"plain":[{"id":2,"new":"p2"},{"id":3}]`},
		{"by-place", "", `{spec: {plain: [{id: 1}, {id: 3}]}}`, plain, `"plain":[{"id":1,"new":"p1"},{"id":3,"new":"p2"}]`},
		{"not-writable", "", `{spec: {new: other}}`, "", ""},
	}
	p := newProgram(t)
	c := p.release(newer)
	for _, tc := range cases {
		c.applyGizmo(201, "v1", "ann", tc.name, whole)
	}
	c = p.release(older)
	for _, tc := range cases {
		c.want(200, "PATCH", gizmos+"/"+tc.name+tc.subresource, tc.patch)
		second := c.want(200, "PATCH", gizmos+"/"+tc.name+"/status", `{status: {phase: Down}}`)
		if strings.Contains(second.text, `"new"`) {
			t.Errorf("the older release shows %s", second.text)
		}
		if again := c.want(200, "PUT", gizmos+"/"+tc.name, second.text); again.revision() != second.revision() {
			t.Errorf("%s: a write without effect was stored", tc.name)
		}
	}
	c = p.release(newer)
	for _, tc := range cases {
		c.wantSpec(gizmos+"/"+tc.name, "{"+strings.Replace(whole, tc.from, tc.to, 1)+"}")
	}
	contains(t, c.applyGizmo(409, "v1", "ben", "status", `"new":"mine"`).text, `conflict with \"ann\"`)
}

func TestAStricterValidateHoldsUpOnlyWhatItIsAbout(t *testing.T) {
	lenient := gizmosAt(gizmoVersion(t, "v1", `size: {type: integer}, note: {type: string}, locked: {type: boolean}`))
	strict := lenient
	strict.Validate = func(_ context.Context, r *kind.Request) (errs field.ErrorList) {
		if size, _ := jsonx.Int(r.Object, "spec", "size"); size > 5 {
			errs = append(errs, field.Forbidden(field.NewPath("spec", "size"), "too large"))
		}
		if jsonx.Bool(r.OldObject, "spec", "locked") {
			errs = append(errs, field.Forbidden(field.NewPath("spec", "locked"), "nothing may change"))
		}
		if jsonx.String(r.Object, "spec", "note") == "guarded" && !slices.Contains(r.User.Groups, "system:masters") {
			errs = append(errs, field.Forbidden(field.NewPath("spec", "note"), "only an administrator may write"))
		}
		if len(jsonx.String(r.Object, "metadata", "labels", "example.com/team")) > 3 {
			errs = append(errs, field.TooLong(field.NewPath("metadata", "labels", "example.com/team"), "", 3))
		}
		if r.Verb != "create" && jsonx.String(r.Object, "spec", "note") == "final" {
			errs = append(errs, field.Forbidden(field.NewPath("spec", "note"), "only a creation may be final"))
		}
		return errs
	}
	p := newProgram(t)
	c := p.release(lenient)
	c.want(201, "POST", gizmos, gizmo("final", `"note":"final"`))
	c.want(201, "POST", gizmos, gizmo("old", `"size":9`))
	c.want(201, "POST", gizmos, gizmo("locked", `"locked":true`))
	c.want(201, "POST", gizmos, gizmo("guarded", `"note":"guarded"`))
	c.want(200, "PATCH", gizmos+"/old", `{metadata: {finalizers: [example.com/hold], labels: {example.com/team: long}}}`)

	c = p.release(strict)
	check(t, c.apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: bob},
  roleRef: {kind: ClusterRole, name: cluster-admin}, subjects: [{kind: User, name: bob}]}`))
	c.as("bob").want(422, "PATCH", gizmos+"/guarded", `{spec: {size: 1}}`)
	c.want(422, "PATCH", gizmos+"/old", `{metadata: {labels: {example.com/team: longer}}}`)
	c.want(200, "PATCH", gizmos+"/old/status", `{status: {phase: Up}}`)
	c.want(200, "PATCH", gizmos+"/old", `{spec: {note: hello}}`)
	c.want(422, "PATCH", gizmos+"/old", `{spec: {size: 8}}`)
	c.want(422, "POST", gizmos, gizmo("new", `"size":9`))
	c.want(422, "PATCH", gizmos+"/locked", `{spec: {note: hello}}`)
	c.want(422, "PATCH", gizmos+"/final", `{spec: {size: 1}}`)
	c.want(200, "DELETE", gizmos+"/old", "")
	c.want(200, "PATCH", gizmos+"/old", `{metadata: {finalizers: null}}`)
	c.want(404, "GET", gizmos+"/old", "")
}

func TestManagersOutliveTheirVersion(t *testing.T) {
	const properties = `size: {type: integer}, note: {type: string}`
	v1, v2 := gizmoVersion(t, "v1", properties), gizmoVersion(t, "v2", properties)
	p := newProgram(t)
	c := p.release(gizmosAt(v2, v1))
	c.applyGizmo(201, "v1", "ann", "a", `"size":1,"note":"hello"`)

	c = p.release(gizmosAt(v2))
	contains(t, c.applyGizmo(409, "v2", "ben", "a", `"size":2`).text, `conflict with \"ann\"`)
	c.want(200, "PATCH", atVersion("v2", gizmos)+"/a/status", `{status: {phase: Up}}`)
	c.applyGizmo(200, "v2", "ann", "a", `"size":3`)
	c.wantSpec(atVersion("v2", gizmos)+"/a", `{"size":3}`)
}

func TestAnAbsentKindsObjectsGoWithTheirNamespace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const namespaces = "/api/v1/namespaces"
		p, k, inShop := newProgram(t), gizmoKind(t, sized), strings.Replace(gizmos, "default", "shop", 1)
		c := p.release(k)
		c.want(201, "POST", namespaces, named("shop"))
		c.want(201, "POST", gizmos, gizmo("kept", ""))
		c.want(201, "POST", inShop, gizmo("plain", ""))
		c.want(201, "POST", inShop, gizmo("held", ""))
		c.want(200, "PATCH", inShop+"/held", `{metadata: {finalizers: [example.com/hold]}}`)
		c.want(200, "DELETE", inShop+"/held", "")

		c = p.release()
		c.want(200, "DELETE", namespaces+"/shop", "")
		synctest.Wait()
		c.want(201, "POST", namespaces, named("shop"))

		c = p.release(k)
		contains(t, c.want(200, "GET", inShop, "").text, `"items":[]`)
		c.want(200, "GET", gizmos+"/kept", "")
	})
}

func TestNewRefusesObjectsThatItCannotServe(t *testing.T) {
	v1 := gizmoVersion(t, "v1", `size: {type: integer}`)
	global := gizmosAt(v1)
	global.Namespaced = false
	for name, tc := range map[string]struct {
		later kind.Kind
		want  string
	}{
		"another scope":   {global, "cannot change its scope"},
		"another version": {gizmosAt(gizmoVersion(t, "v2", `size: {type: integer}`)), "stored as example.com/v1"},
		"another type":    {gizmosAt(gizmoVersion(t, "v1", `size: {type: string}`)), "spec.size"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProgram(t)
			p.release(gizmosAt(v1)).want(201, "POST", gizmos, gizmo("a", `"size":1`))
			p.refused(apiserver.Config{Kinds: []kind.Kind{tc.later}}, `gizmos.example.com "default/a"`, tc.want)
			p.release(gizmosAt(v1)).want(200, "DELETE", gizmos+"/a", "")
			p.release(tc.later)
		})
	}
}
