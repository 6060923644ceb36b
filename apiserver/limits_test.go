package apiserver_test

import (
	"flag"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
)

// allocated returns the bytes that the process allocates during f.
func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func nested(depth int, core string) string {
	return strings.Repeat(`{"a":`, depth) + core + strings.Repeat("}", depth)
}

func TestEachLimitRefusesInLittleMemory(t *testing.T) {
	costly := strings.NewReplacer("adget", "izmo", "set: {type: array,", `set: {type: array, maxItems: 1000, x-kubernetes-validations: [{rule: "self.all(a, self.all(b, 1 < size(a)))"}],`)
	c := boot(t, apiserver.Config{}, gadgetCRD, costly.Replace(gadgetCRD), gadget("a", ""))
	aliases := "a0: &a0 [x]\n"
	for i := range 30 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for _, tc := range []struct {
		name                      string
		code                      int
		method, path, media, body string
		want                      string
	}{
		{"body", 413, "POST", gadgets, "application/json", strings.Repeat(" ", 3<<20+1), "limit is 3145728"},
		{"depth", 400, "POST", gadgets, "application/json", gadget("b", `"free":`+nested(10_000, "1")), "depth"},
		{"depth in YAML", 400, "POST", gadgets, "application/yaml", strings.Repeat("[", 1<<20), "depth"},
		{"aliases", 400, "POST", gadgets, "application/yaml", aliases, "aliasing"},
		{"aliases of a long text", 400, "PATCH", gadgets + "/a?fieldManager=m", applyPatch, "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + repeat(500, "*a") + "]", "aliasing"},
		{"patch operations", 413, "PATCH", gadgets + "/a", "application/json-patch+json", "[" + repeat(10_001, `{"op":"remove","path":"/a"}`) + "]", "10000"},
		{"selector", 431, "GET", gadgets + "?labelSelector=" + strings.Repeat("a", 1<<20+8192), "", "", ""},
		{"cost", 422, "POST", costly.Replace(gadgets), "application/json", costly.Replace(gadget("b", `"set":[`+repeat(1000, `"item%d"`)+"]")), "cost limit"},
	} {
		var a answer
		if n := allocated(func() { a = c.do(tc.method, tc.path, tc.body, "Content-Type", tc.media) }); n > 100<<20 || a.code != tc.code {
			t.Errorf("%s: got %d after %d MiB, want %d", tc.name, a.code, n>>20, tc.code)
		}
		contains(t, a.text, tc.want)
	}
	c.want(404, "GET", gadgets+"/b", "")
}

func TestIndentationDoesNotInflateADeepObject(t *testing.T) {
	c := boot(t, apiserver.Config{}, gadgetCRD)
	written := c.want(201, "POST", gadgets, gadget("a", `"free":`+nested(2000, "["+repeat(20_000, "1")+"]")))
	for _, path := range []string{gadgets + "?pretty=true", gadgets + "/a?pretty=true"} {
		for _, accept := range []string{"application/json", "application/yaml"} {
			if a := c.want(200, "GET", path, "", "Accept", accept); len(a.text) > 20*len(written.text) {
				t.Errorf("%s as %s: %d bytes have become %d", path, accept, len(written.text), len(a.text))
			}
		}
	}
}

var growth = flag.Int("growth", 0, "compare times too in TestWorkGrowsAsTheInputDoes, from this size of input")

// The test compares memory, which does not depend on what else the machine is doing. With -growth it also compares time.
func TestWorkGrowsAsTheInputDoes(t *testing.T) {
	const hooks = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"
	applyTwice := func(spec string, item string) func(*caller, int) {
		return func(c *caller, n int) {
			for i, code := range []int{201, 200} {
				body := gadget("a", fmt.Sprintf(spec, repeat(n+i, item)))
				c.want(code, "PATCH", gadgets+fmt.Sprint("/a?fieldManager=m", i), body, "Content-Type", applyPatch)
			}
			c.want(200, "PATCH", gadgets+"/a", `{"spec":{`+fmt.Sprintf(spec, repeat(n/2, item))+"}}")
		}
	}
	post := func(code int, path, body, item string) func(*caller, int) {
		return func(c *caller, n int) { c.want(code, "POST", path, fmt.Sprintf(body, repeat(n, item))) }
	}
	for name, work := range map[string]func(c *caller, n int){
		"set list": applyTwice(`"set":[%s]`, `"item%d"`),
		"map list": applyTwice(`"map":[%s]`, `{"name":"%d"}`),
		"managers": func(c *caller, n int) {
			c.want(201, "POST", configMaps, fmt.Sprintf(`{"metadata":{"name":"a"},"data":{%s}}`, repeat(n, `"k%d":""`)))
			c.want(200, "PATCH", configMaps+"/a", `{"metadata":{"managedFields":[`+repeat(n,
				`{"manager":"m%d","operation":"Apply","apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:data":{"f:k%d":{}}}}`)+"]}}")
			c.want(200, "PATCH", configMaps+"/a?fieldManager=new&force=true",
				`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{`+repeat(n/2, `"k%d":"v"`)+"}}", "Content-Type", applyPatch)
		},
		"labels and selector": func(c *caller, n int) {
			post(201, configMaps, `{"metadata":{"name":"a","labels":{%s}}}`, `"k%d":"v"`)(c, n)
			contains(c.t, c.want(200, "GET", configMaps+"?labelSelector="+repeat(n, "k%d=v"), "").text, `"name":"a"`)
		},
		"owners":          post(201, configMaps, `{"metadata":{"name":"a","ownerReferences":[%s]}}`, `{"apiVersion":"v1","kind":"Secret","name":"s","uid":"%d"}`),
		"unknown fields":  post(201, gadgets, gadget("a", "%s"), `"k%d":1`),
		"invalid labels":  post(422, configMaps, `{"metadata":{"name":"a","labels":{%s}}}`, `"-%d":"-"`),
		"invalid items":   post(422, gadgets, gadget("a", `"map":[%s]`), `{"value":"%d"}`),
		"invalid pod":     post(422, inDefault+"pods", `{"metadata":{"name":"a"},"spec":{"containers":[%s]}}`, `{"name":"-%d"}`),
		"faulty webhooks": post(422, hooks, `{"metadata":{"name":"a"},"webhooks":[%s]}`, `{}`),
		"webhooks": func(c *caller, n int) {
			post(201, hooks, `{"metadata":{"name":"a"},"webhooks":[%s]}`,
				`{"name":"h%d.a.b","sideEffects":"None","admissionReviewVersions":["v1"],"clientConfig":{"url":"https://localhost"}}`)(c, n/2)
			c.want(201, "POST", configMaps, named("a"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			measure := func(n int) (bytes uint64, took time.Duration) {
				config := withWorkloads()
				config.Controllers, config.DisablePlugins = []string{"-*"}, []string{"ServiceAccount"}
				c, began := boot(t, config, gadgetCRD), time.Now()
				return allocated(func() { work(c, n) }), time.Since(began)
			}
			n := max(*growth, 200)
			measure(2)
			small, brief := measure(n)
			large, long := measure(10 * n)
			t.Logf("%d: %d KiB in %v; %d: %d KiB in %v", n, small>>10, brief, 10*n, large>>10, long)
			if large > 20*small || *growth > 0 && long > 30*brief {
				t.Error("ten times the input took far more than ten times the work")
			}
		})
	}
}

func TestBuiltInObjectsAreMeasuredInProtobuf(t *testing.T) {
	const roles = "/apis/rbac.authorization.k8s.io/v1/namespaces/default/roles"
	role := func(name, word string, count int) string {
		return `{"metadata":{"name":"` + name + `"},"rules":[{"verbs":["get"],"apiGroups":[""],"resources":[` + repeat(count, `"`+word+`"`) + `]}]}`
	}
	c := boot(t, apiserver.Config{})
	contains(t, c.want(500, "POST", roles, role("large", strings.Repeat("x", 1000), 1600)).text, "request is too large")
	c.want(201, "POST", roles, role("escaped", strings.Repeat(`\n`, 1000), 1000)) // 2 MB as JSON, and half of that in protobuf
}
