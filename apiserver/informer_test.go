package apiserver_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A mirror is a dynamic informer of the gadgets that are labelled on=yes.
type mirror struct {
	cache.SharedIndexInformer
	lists atomic.Int32
}

func newMirror(t *testing.T, config *rest.Config) *mirror {
	client := dynamic.NewForConfigOrDie(config).Resource(schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "gadgets"})
	m := &mirror{}
	m.SharedIndexInformer = cache.NewSharedIndexInformer(&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			m.lists.Add(1)
			o.LabelSelector = "on=yes"
			return client.List(ctx, o)
		},
		WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
			o.LabelSelector = "on=yes"
			return client.Watch(ctx, o)
		},
	}, &unstructured.Unstructured{}, 0, nil)
	var running sync.WaitGroup
	running.Go(func() { m.RunWithContext(t.Context()) })
	t.Cleanup(running.Wait)
	cache.WaitForCacheSync(t.Context().Done(), m.HasSynced)
	return m
}

func (m *mirror) awaitState(c *caller) {
	c.t.Helper()
	want := map[string]string{}
	for _, o := range jsonx.Maps(c.want(200, "GET", gadgets+"?labelSelector=on=yes", "").object(), "items") {
		want[jsonx.String(o, "metadata", "name")] = jsonx.String(o, "metadata", "resourceVersion")
	}
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		got := map[string]string{}
		for _, o := range m.GetStore().List() {
			got[o.(metav1.Object).GetName()] = o.(metav1.Object).GetResourceVersion()
		}
		if len(want) > 0 && maps.Equal(got, want) {
			return
		}
		if time.Now().After(deadline) {
			c.t.Fatalf("the informer has %v, and the server %v", got, want)
		}
	}
}

// churn creates, changes and deletes gadgets, and moves them in and out of a mirror's selection.
func churn(c *caller, seed uint64) {
	var wg sync.WaitGroup
	for writer := range uint64(4) {
		wg.Go(func() {
			r := rand.New(rand.NewPCG(seed, writer))
			for i := range 30 {
				name := fmt.Sprint("g", r.IntN(20))
				var a answer
				if r.IntN(4) == 0 {
					a = c.do("DELETE", gadgets+"/"+name, "")
				} else {
					body := fmt.Sprintf(`{apiVersion: example.com/v1, kind: Gadget, metadata: {name: %s, labels: {"on": %q}}, spec: {size: %d}}`,
						name, []string{"yes", "yes", "no"}[r.IntN(3)], i)
					a = c.do("PATCH", gadgets+"/"+name+"?fieldManager=m", body, "Content-Type", applyPatch)
				}
				if a.code != 200 && a.code != 201 && a.code != 404 {
					c.t.Errorf("a write of %s: got %d %s", name, a.code, a.text)
				}
			}
		})
	}
	wg.Wait()
}

func TestAnInformerStaysInStepInProcess(t *testing.T) {
	t.Parallel()
	c := boot(t, apiserver.Config{}, gadgetCRD)
	churn(c, 1)
	m := newMirror(t, c.RESTConfig())
	churn(c, 2)
	m.awaitState(c)
}

func TestAnInformerStaysInStepOverTLSThroughARestart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	start := func() *caller {
		config := apiserver.Config{Storage: openFile(t, dir), TLS: localTLS()}
		config.Authorizers = []auth.Authorizer{auth.AuthorizerFunc(allowAll)}
		return boot(t, config, gadgetCRD)
	}
	c := start()
	config, stop := c.listen("127.0.0.1:0")
	config.BearerToken = "" // it would not outlast the server
	m := newMirror(t, config)
	churn(c, 1)
	m.awaitState(c)
	lists := m.lists.Load()

	check(t, stop())
	churn(c, 2) // the informer can learn of these only from the file's history
	check(t, c.Close())
	c = start()
	churn(c, 3)
	c.listen(strings.TrimPrefix(config.Host, "https://"))
	m.awaitState(c)
	if more := m.lists.Load() - lists; more > 0 {
		t.Errorf("the informer listed %d times more, and should have resumed its watch", more)
	}
}
