package apiserver_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/bolt"
)

func openFile(t testing.TB, dir string) storage.Backend {
	db, err := bolt.Open(filepath.Join(dir, "state.db"))
	check(t, err)
	return db
}

func TestServersRunInParallelBubbles(t *testing.T) {
	for i := range 2 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				c := boot(t, apiserver.Config{}, gadgetCRD)
				next := c.watch(gadgets + "?watch=1&timeoutSeconds=86400")
				time.Sleep(time.Hour)
				c.want(422, "POST", gadgets, gadget("a", `"size":-1`))
				c.want(201, "POST", gadgets, gadget("a", ""))
				_, event := next()
				contains(t, event.text, `"creationTimestamp":"2000-01-01T01:00:00Z"`, `"size":1`)
			})
		})
	}
}

func TestCloseLeavesNoGoroutine(t *testing.T) {
	// Goroutines inherit the label, which tells them from those of other tests.
	pprof.Do(t.Context(), pprof.Labels("test", t.Name()), func(context.Context) {
		c := boot(t, apiserver.Config{Storage: openFile(t, t.TempDir()), TLS: localTLS()}, gadgetCRD)
		config, stop := c.listen("127.0.0.1:0")
		var watches []func() (string, answer)
		for i, client := range []*caller{c, c.through(config)} {
			watches = append(watches, client.watch(configMaps+"?watch=1"))
			client.want(201, "POST", gadgets, gadget(fmt.Sprint("g", i), ""))
		}
		check(t, errors.Join(c.Close(), c.Close(), stop()))
		for _, next := range watches {
			if kind, _ := next(); kind != "" {
				t.Errorf("a watch of a closed server got %s", kind)
			}
		}
		reply := httptest.NewRecorder()
		c.ServeHTTP(reply, httptest.NewRequest("GET", "/livez", nil))
		if reply.Code != 503 || c.apply(gadgetCRD) == nil {
			t.Errorf("a closed server answered %d, or applied a manifest", reply.Code)
		}
	})
	// The clients' goroutines need a moment to see that their connections have ended.
	for deadline := time.Now().Add(10 * time.Second); ; runtime.Gosched() {
		var stacks strings.Builder
		check(t, pprof.Lookup("goroutine").WriteTo(&stacks, 1))
		if !strings.Contains(stacks.String(), `"test":"`+t.Name()) {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("goroutines are left:\n%s", &stacks)
		}
	}
}

func TestCloseEndsRequestsThatWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := boot(t, apiserver.Config{Admission: []admission.Plugin{stall(nil)}})
		_, err := c.open("GET", configMaps+"?watch=1", "") // never read
		check(t, err)
		c.want(201, "POST", configMaps, named("a"))
		c.want(201, "POST", configMaps, named("b"))
		go c.do("POST", configMaps, named("slow"))
		go c.do("GET", configMaps+"?resourceVersion=1000000", "")
		synctest.Wait()
		began := time.Now()
		check(t, c.Close())
		if time.Since(began) > 0 {
			t.Errorf("Close waited for %v", time.Since(began))
		}
	})
}

// stall holds the writes of objects named slow until they end or are released.
func stall(release <-chan struct{}) admission.ValidateFunc {
	return func(ctx context.Context, r *admission.Request) error {
		if r.Name == "slow" {
			select {
			case <-release:
			case <-ctx.Done():
			}
		}
		return ctx.Err()
	}
}

func TestPluginsMayCallTheServer(t *testing.T) {
	count := admission.ValidateFunc(func(ctx context.Context, r *admission.Request) error {
		if r.Resource.Resource != "gadgets" {
			return nil
		}
		if r.Name == "unwanted" {
			return errors.New("not that one")
		}
		_, err := r.Client.Update(ctx, admission.Ref{Resource: "configmaps", Namespace: r.Namespace, Name: "seen"}, func(o map[string]any) error {
			jsonx.Set(o, r.User.Name, "data", r.Name)
			return nil
		})
		r.Warnings = append(r.Warnings, "noted")
		return err
	})
	c := boot(t, apiserver.Config{Admission: []admission.Plugin{count}}, gadgetCRD)
	c.want(201, "POST", configMaps, named("seen"))
	var wg sync.WaitGroup
	for i := range 20 {
		wg.Go(func() {
			contains(t, c.do("POST", gadgets, gadget(fmt.Sprint("g", i), "")).header.Get("Warning"), "noted")
		})
	}
	wg.Wait()
	if seen := jsonx.Map(c.want(200, "GET", configMaps+"/seen", "").object(), "data"); len(seen) != 20 || seen["g7"] != "admin" {
		t.Errorf("the plugin noted %v, want 20 gadgets of admin's", seen)
	}
	contains(t, c.want(403, "POST", gadgets, gadget("unwanted", "")).text, "not that one")
}

func TestWhatAMutatorLeavesIsDefaultedAndChecked(t *testing.T) {
	specs := map[string]any{"plain": map[string]any{"set": []string{"a"}, "unknown": 1}, "invalid": map[string]any{"size": -1}, "odd": make(chan int)}
	c := boot(t, apiserver.Config{Admission: []admission.Plugin{admission.MutateFunc(func(_ context.Context, r *admission.Request) error {
		if spec, ok := specs[r.Name]; ok {
			r.Object["spec"] = spec
		}
		return nil
	})}}, gadgetCRD)
	contains(t, c.want(201, "POST", gadgets, gadget("plain", "")).text, `"spec":{"set":["a"],"size":1}`)
	c.want(422, "POST", gadgets, gadget("invalid", ""))
	contains(t, c.want(500, "POST", gadgets, gadget("odd", "")).text, "malformed object")
}

func TestAPluginThatPanicsFailsOnlyItsWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var broken atomic.Bool
		c := boot(t, apiserver.Config{Limits: apiserver.Limits{Writes: 1}, Admission: []admission.Plugin{
			admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
				if broken.Load() && (r.User.Name != "admin" || r.Name == "a") {
					panic("a mistake")
				}
				return nil
			}),
		}})
		synctest.Wait()
		broken.Store(true)
		contains(t, c.want(500, "POST", configMaps, named("a")).text, `"kind":"Status"`, "a mistake")
		c.want(404, "GET", configMaps+"/a", "")

		// Each of these makes a controller write.
		c.want(201, "POST", "/api/v1/namespaces", named("new"))
		c.want(201, "POST", configMaps, `{metadata: {name: orphan, ownerReferences: [{apiVersion: v1, kind: Secret, name: gone, uid: "1"}]}}`)
		c.want(201, "POST", inDefault+"secrets", `{metadata: {name: token, annotations: {kubernetes.io/service-account.name: default}}, type: kubernetes.io/service-account-token}`)
		c.want(201, "POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", gadgetCRD)
		c.want(201, "POST", gadgets, gadget("g", ""))
		c.want(200, "DELETE", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/gadgets.example.com", "")
		synctest.Wait()
		broken.Store(false)
		time.Sleep(10 * time.Minute)
		c.want(200, "GET", "/api/v1/namespaces/new/serviceaccounts/default", "")
		c.want(404, "GET", configMaps+"/orphan", "")
		contains(t, c.want(200, "GET", inDefault+"secrets/token", "").text, `"token":"`)
	})
}

func TestApplyNamesTheFileAndTheLine(t *testing.T) {
	const first = "{apiVersion: v1, kind: ConfigMap, metadata: {name: first}}\n---\n"
	for _, tc := range []struct{ name, text, want string }{
		{"bad YAML", "a: [", "m.yaml:"},
		{"no kind", "{apiVersion: v1, metadata: {name: a}}", "m.yaml:3"},
		{"no name", "{apiVersion: v1, kind: ConfigMap}", "m.yaml:3: the ConfigMap has no metadata.name"},
		{"unknown kind", gadget("a", ""), `m.yaml:3: the kind "Gadget" of "example.com/v1" is not served`},
		{"invalid", "{apiVersion: v1, kind: ConfigMap, metadata: {name: A}}", `m.yaml:3: ConfigMap "A" is invalid`},
		{"no namespace", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: nope}}", `m.yaml:3: namespaces "nope" not found`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := boot(t, apiserver.Config{})
			err := c.apply(first + tc.text)
			contains(t, fmt.Sprint(err), tc.want)
			if meta.IsNoMatchError(err) != (tc.name == "unknown kind") {
				t.Errorf("IsNoMatchError(%v) is wrong", err)
			}
			c.want(404, "GET", configMaps+"/first", "") // nor is the object before it stored
		})
	}
}

func TestApplyOrdersItsObjectsAndMayBeRepeated(t *testing.T) {
	c := boot(t, apiserver.Config{})
	files := fstest.MapFS{"a.json": {Data: []byte(gadget("a", ""))}, "z/crd.yml": {Data: []byte(gadgetCRD)}, "notes.txt": {Data: []byte("[")}}
	check(t, c.Apply(t.Context(), files))
	before := c.want(200, "GET", gadgets, "")
	check(t, c.Apply(t.Context(), files))
	if after := c.want(200, "GET", gadgets, ""); after.text != before.text {
		t.Errorf("a second Apply turned %s into %s", before.text, after.text)
	}
}

// A faultyDisk fails writes for as long as it is full.
type faultyDisk struct {
	storage.Backend
	full atomic.Bool
}

func (d *faultyDisk) Health(context.Context) error {
	if d.full.Load() {
		return fmt.Errorf("%w: no space left on device", storage.ErrUnavailable)
	}
	return nil
}

func (d *faultyDisk) Commit(ctx context.Context, w storage.Write) (int64, error) {
	if err := d.Health(ctx); err != nil {
		return 0, err
	}
	return d.Backend.Commit(ctx, w)
}

func TestReadsGoOnWhileTheDiskFails(t *testing.T) {
	disk := &faultyDisk{Backend: storage.NewMemory()}
	c := boot(t, apiserver.Config{Storage: disk})
	next := c.watch(configMaps + "?watch=1&resourceVersion=" + c.want(201, "POST", configMaps, named("a")).revision())
	disk.full.Store(true)
	for _, r := range [][3]string{{"POST", "", named("b")}, {"PATCH", "/a", "{data: {k: v}}"}, {"DELETE", "/a"}, {"DELETE"}} {
		contains(t, c.want(503, r[0], configMaps+r[1], r[2]).text, `"reason":"ServiceUnavailable"`, "no space left on device")
	}
	c.want(200, "GET", configMaps+"/a", "")
	c.want(200, "GET", "/livez", "")
	if text := c.anonymous().want(500, "GET", "/readyz", "").text; !strings.Contains(text, "[-]etcd failed") || strings.Contains(text, "space") {
		t.Errorf("/readyz says %q, want the check's name without its reason", text)
	}
	contains(t, c.want(500, "GET", "/readyz/etcd", "").text, "no space left on device")
	c.want(200, "GET", "/readyz?exclude=etcd", "")

	disk.full.Store(false)
	c.want(200, "GET", "/readyz", "")
	c.want(201, "POST", configMaps, named("c"))
	_, event := next()
	contains(t, event.text, `"name":"c"`)
}

func TestAClientThatStopsSendingIsCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := boot(t, apiserver.Config{})
		for _, token := range []string{c.RESTConfig().BearerToken, "wrong"} {
			conn, err := c.RESTConfig().Dial(t.Context(), "tcp", "")
			check(t, err)
			check(t, conn.SetDeadline(time.Now().Add(2*time.Minute)))
			_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer %s\r\nContent-Length: 100\r\n\r\n{", configMaps, token)
			check(t, err)
			if _, err := io.ReadAll(conn); err != nil {
				t.Errorf("the server kept the connection: %v", err)
			}
		}
	})
}
