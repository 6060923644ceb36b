package apiserver_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/storage"
)

func withWorkloads(enable ...string) apiserver.Config {
	return apiserver.Config{Kinds: workloads.Kinds(workloads.Options{}), EnablePlugins: enable}
}

func quotaOf(spec string) string {
	return "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: " + spec + "}"
}

func pod(name, container, spec string) string {
	return "{metadata: {name: " + name + "}, spec: {containers: [{name: c, image: app:1, " + container + "}], " + spec + "}}"
}

func (c *caller) awaitUsed(name, want string) {
	c.t.Helper()
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(time.Millisecond) {
		a := c.want(200, "GET", inDefault+"resourcequotas/q", "")
		if jsonx.String(a.object(), "status", "used", name) == want {
			return
		}
		if time.Now().After(deadline) {
			c.t.Fatalf("the quota is %s, want %s of %s used", a.text, want, name)
		}
	}
}

func TestConcurrentCreatesNeverExceedAQuota(t *testing.T) {
	for _, tc := range []struct{ name, hard, path, body string }{
		{"configmaps", "7", configMaps, named("NAME")},
		{"count/gadgets.example.com", "7", gadgets, gadget("NAME", "")},
		{"requests.cpu", "700m", inDefault + "pods", pod("NAME", "resources: {requests: {cpu: 100m}}", "")},
	} {
		for _, onDisk := range []bool{false, true} {
			t.Run(fmt.Sprint(tc.name, " ", onDisk), func(t *testing.T) {
				config := withWorkloads()
				if onDisk {
					config.Storage = openFile(t, t.TempDir())
				}
				c := boot(t, config, gadgetCRD, quotaOf(fmt.Sprintf("{hard: {%s: %q}}", tc.name, tc.hard)))
				var wg sync.WaitGroup
				for i := range 32 {
					wg.Go(func() {
						if a := c.do("POST", tc.path, strings.Replace(tc.body, "NAME", fmt.Sprint("o", i), 1)); a.code != 201 {
							contains(t, a.text, "exceeded quota: q")
						}
					})
				}
				wg.Wait()
				if n := len(jsonx.List(c.want(200, "GET", tc.path, "").object(), "items")); n != 7 {
					t.Errorf("there are %d objects, want 7", n)
				}
				c.awaitUsed(tc.name, tc.hard)
				c.want(200, "DELETE", tc.path, "")
				c.awaitUsed(tc.name, "0")
			})
		}
	}
}

func TestAQuotaCountsOnlyItsScopes(t *testing.T) {
	c := boot(t, withWorkloads(), quotaOf(`{hard: {pods: "1"}, scopes: [Terminating],
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: NotIn, values: [system-node-critical]}]}}`))
	const pods, brief = inDefault + "pods", "activeDeadlineSeconds: 5, "
	c.want(201, "POST", pods, pod("a", "", brief))
	c.want(403, "POST", pods, pod("b", "", brief))
	c.want(201, "POST", pods, pod("critical", "", brief+"priorityClassName: system-node-critical"))
	c.want(201, "POST", pods, pod("lasting", "", ""))
	c.want(403, "PATCH", pods+"/lasting", "{spec: {"+brief+"}}")
	c.want(200, "PATCH", pods+"/a/status", "{status: {phase: Succeeded}}")
	c.want(201, "POST", pods, pod("b", "", brief))
	c.awaitUsed("pods", "1")
}

func TestWithoutItsControllerAQuotaIsChargedInItsStatus(t *testing.T) {
	config := withWorkloads()
	config.Controllers = []string{"-resourcequota"}
	c := boot(t, config, quotaOf(`{hard: {secrets: "2"}}`))
	c.want(200, "PATCH", inDefault+"resourcequotas/q/status", `{status: {hard: {secrets: "2"}, used: {secrets: "1"}}}`)
	c.want(201, "POST", inDefault+"secrets?dryRun=All", named("a"))
	c.want(201, "POST", inDefault+"secrets", named("a"))
	c.want(403, "POST", inDefault+"secrets", named("b"))
	c.awaitUsed("secrets", "2")
}

// A slowDisk takes a while over each commit, as one that syncs does.
type slowDisk struct{ storage.Backend }

func (d slowDisk) Commit(ctx context.Context, w storage.Write) (int64, error) {
	time.Sleep(5 * time.Millisecond)
	return d.Backend.Commit(ctx, w)
}

func TestUpdatesDoNotStarveACreateUnderAQuota(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := withWorkloads()
		config.Storage = slowDisk{storage.NewMemory()}
		c := boot(t, config, quotaOf(`{hard: {configmaps: "10"}}`))
		c.want(201, "POST", configMaps, named("busy"))
		var done atomic.Bool
		var wg sync.WaitGroup
		wg.Go(func() {
			for i := 0; !done.Load(); i++ {
				c.do("PATCH", configMaps+"/busy", fmt.Sprintf(`{"data":{"k":"%d"}}`, i))
			}
		})
		defer wg.Wait()
		defer done.Store(true)
		time.Sleep(12 * time.Millisecond)
		c.want(201, "POST", configMaps+"?timeout=1s", named("new"))
	})
}

func TestWorkUnderAQuotaDoesNotGrowWithWhatItCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, pods := boot(t, withWorkloads(), quotaOf(`{hard: {pods: 1k, requests.cpu: 1k}}`)), 0
		add := func() {
			pods++
			c.want(201, "POST", inDefault+"pods", pod(fmt.Sprint("p", pods), "resources: {requests: {cpu: 100m}}", ""))
			synctest.Wait()
		}
		add()
		few := testing.AllocsPerRun(5, add)
		for pods < 200 {
			add()
		}
		if many := testing.AllocsPerRun(5, add); many > 1.2*few {
			t.Errorf("one more Pod takes %.0f allocations among 200, and %.0f among 5", many, few)
		}
		c.awaitUsed("requests.cpu", fmt.Sprint(100*pods, "m"))
	})
}

func TestAClientTakesOverAQuotaEvenWithTheStatusThatItHas(t *testing.T) {
	c := boot(t, withWorkloads(), quotaOf(`{hard: {secrets: "2"}}`))
	c.awaitUsed("secrets", "0")
	c.want(200, "PATCH", inDefault+"resourcequotas/q/status", `{status: {hard: {secrets: "2"}, used: {secrets: "0"}}}`)
	c.want(201, "POST", inDefault+"secrets", named("a"))
	c.want(409, "POST", inDefault+"secrets", named("a"))
	c.want(403, "POST", inDefault+"secrets", named("b"))
}
