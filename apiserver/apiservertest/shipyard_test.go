package apiservertest_test

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

// The shipyard is an operator in plain client-go. Without a bug it is correct, and as noisy as it can be: it
// has a random password and its hash, generated names of both sorts, times, a counter, Events and shuffled conditions.
type shipyard struct {
	bug     string
	client  dynamic.Interface
	caches  map[string]cache.Store
	queue   workqueue.TypedRateLimitingInterface[string]
	working sync.Mutex
	// inspected says that a Job has been made, which the cache may not have yet.
	inspected bool
}

type values = map[string]any

const shipCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ships.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Ship, plural: ships}
  versions:
  - {name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`

func resourceOf(client dynamic.Interface, plural string) dynamic.ResourceInterface {
	group := map[string]string{"ships": "example.com", "jobs": "batch"}[plural]
	return client.Resource(schema.GroupVersionResource{Group: group, Version: "v1", Resource: plural}).Namespace("default")
}

func shipyardWith(bug string) apiservertest.Program {
	return apiservertest.Program{Name: "shipyard", Main: func(ctx context.Context, h host) error {
		s := newShipyard(ctx, h, bug, "ships", "jobs")
		defer s.queue.ShutDown()
		go s.work(ctx, s.reconcile)
		if bug == "mutex" { // which is no bug
			go wait.Until(func() { s.working.Lock(); defer s.working.Unlock() }, 700*time.Microsecond, timeout(ctx, time.Second))
		}
		go func() { <-make(chan struct{}) }() // it leaks
		h.Ready()
		<-ctx.Done()
		return nil
	}}
}

func newShipyard(ctx context.Context, h host, bug string, followed ...string) *shipyard {
	s := &shipyard{bug: bug, client: dynamic.NewForConfigOrDie(h.Config), caches: map[string]cache.Store{}}
	s.queue = workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[string]())
	for _, plural := range followed {
		s.follow(ctx, plural)
	}
	return s
}

func timeout(ctx context.Context, d time.Duration) <-chan struct{} {
	ctx, cancel := context.WithCancel(ctx)
	time.AfterFunc(d, cancel)
	return ctx.Done()
}

func (s *shipyard) follow(ctx context.Context, plural string) {
	c, wake := resourceOf(s.client, plural), func(any) { s.queue.Add("hull") }
	store, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ObjectType: &unstructured.Unstructured{},
		ListerWatcher: &cache.ListWatch{
			ListWithContextFunc:  func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) { return c.List(ctx, o) },
			WatchFuncWithContext: c.Watch,
		},
		Handler: cache.ResourceEventHandlerFuncs{AddFunc: wake, UpdateFunc: func(_, now any) { wake(now) }, DeleteFunc: func(gone any) {
			if s.bug == "tombstone" {
				wake(gone.(*unstructured.Unstructured).GetName())
			}
			wake(gone)
		}},
	})
	s.caches[plural] = store
	go informer.RunWithContext(ctx)
	cache.WaitForCacheSync(ctx.Done(), informer.HasSynced)
}

func (s *shipyard) work(ctx context.Context, reconcile func(context.Context, string) error) {
	for name, done := s.queue.Get(); !done; name, done = s.queue.Get() {
		s.working.Lock()
		if err := reconcile(ctx, name); err != nil {
			s.queue.AddRateLimited(name)
			_ = s.make(ctx, nil, "events", "Event", "failed.", values{"reason": "Failed", "involvedObject": values{"namespace": "default"}})
		}
		s.working.Unlock()
		s.queue.Done(name)
	}
}

// make takes a name that ends in "-" or "." for a generateName. It does not mind if the object exists.
func (s *shipyard) make(ctx context.Context, ship *unstructured.Unstructured, plural, kind, name string, content values) error {
	o := &unstructured.Unstructured{Object: content}
	o.SetGroupVersionKind(schema.GroupVersionKind{Group: map[string]string{"jobs": "batch"}[plural], Version: "v1", Kind: kind})
	if o.SetName(name); strings.HasSuffix(name, "-") || strings.HasSuffix(name, ".") {
		o.SetName("")
		o.SetGenerateName(name)
	}
	if ship != nil {
		o.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(ship, ship.GroupVersionKind())})
	}
	if _, err := resourceOf(s.client, plural).Create(ctx, o, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
		return err
	}
	return nil
}

func (s *shipyard) reconcile(ctx context.Context, name string) error {
	ships := resourceOf(s.client, "ships")
	ship, err := ships.Get(ctx, name, metav1.GetOptions{})
	if cached, ok, _ := s.caches["ships"].GetByKey("default/" + name); ok && s.bug == "old cache" {
		ship, err = cached.(*unstructured.Unstructured).DeepCopy(), nil
	}
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	launched, _, _ := unstructured.NestedString(ship.Object, "status", "launched")
	password, err := s.password(ctx, ship, launched != "")
	if err != nil {
		return err
	}
	flag, err := s.cabins(ctx, ship, password)
	if err := errors.Join(err, s.inspect(ctx, ship, launched != "")); err != nil {
		return err
	}
	if seen, _, _ := unstructured.NestedInt64(ship.Object, "status", "observedGeneration"); seen == ship.GetGeneration() && s.bug != "restless" {
		return nil
	}
	conditions := []any{values{"type": "Ready", "status": "True", "lastTransitionTime": time.Now().Format(time.RFC3339)}, values{"type": "Afloat", "status": "True"}}
	mathrand.Shuffle(2, func(i, j int) { conditions[i], conditions[j] = conditions[j], conditions[i] })
	ship.Object["status"] = values{
		"observedGeneration": ship.GetGeneration(), "conditions": conditions, "flag": flag, "basedOn": ship.GetResourceVersion(),
		"launched": time.Now().Format(time.UnixDate), "unix": time.Now().UnixNano(), "retries": int64(s.queue.NumRequeues(name)),
		"hash": fmt.Sprintf("%x", sha256.Sum256([]byte(password))), "ship": string(ship.GetUID()),
	}
	if _, err = ships.UpdateStatus(ctx, ship, metav1.UpdateOptions{}); s.bug == "swallowed error" {
		return nil
	}
	return err
}

func (s *shipyard) password(ctx context.Context, ship *unstructured.Unstructured, launched bool) (string, error) {
	secrets, fresh := resourceOf(s.client, "secrets"), rand.Text()
	secret, err := secrets.Get(ctx, "key", metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return fresh, s.make(ctx, ship, "secrets", "Secret", "key", values{"stringData": values{"password": fresh}})
	case err != nil:
		return "", err
	case s.bug == "new password" && !launched:
		_, err := secrets.Patch(ctx, "key", types.MergePatchType, fmt.Appendf(nil, `{"stringData":{"password":%q}}`, fresh), metav1.PatchOptions{})
		return fresh, err
	}
	encoded, _, _ := unstructured.NestedString(secret.Object, "data", "password")
	password, err := base64.StdEncoding.DecodeString(encoded)
	return string(password), err
}

// cabins keeps a ConfigMap for each cabin, and one with a random name, which it returns.
func (s *shipyard) cabins(ctx context.Context, ship *unstructured.Unstructured, password string) (flag string, err error) {
	configMaps := resourceOf(s.client, "configmaps")
	list, err := configMaps.List(ctx, metav1.ListOptions{})
	if err != nil {
		return "", err
	}
	count, _, _ := unstructured.NestedInt64(ship.Object, "spec", "cabins")
	missing := map[string]bool{}
	for i := range count {
		missing[fmt.Sprint("cabin-", i)] = true
	}
	for _, c := range list.Items {
		switch name := c.GetName(); {
		case strings.HasPrefix(name, "flag-"):
			flag = name
		case strings.HasPrefix(name, "cabin-") && !missing[name]:
			err = errors.Join(err, configMaps.Delete(ctx, name, metav1.DeleteOptions{}))
		}
		delete(missing, c.GetName())
	}
	for name := range missing {
		err = errors.Join(err, s.make(ctx, ship, "configmaps", "ConfigMap", name, values{"data": values{"url": "ship://crew:" + password + "@hull"}}))
	}
	if flag == "" {
		flag = "flag-" + strings.ToLower(rand.Text()[:8])
		err = errors.Join(err, s.make(ctx, ship, "configmaps", "ConfigMap", flag, values{"data": values{rand.Text(): "key"}}))
	}
	return flag, err
}

// inspect runs one Job for a ship.
func (s *shipyard) inspect(ctx context.Context, ship *unstructured.Unstructured, launched bool) error {
	var done bool
	switch s.bug {
	case "two steps":
		done = launched
	case "forgets on error":
		done = s.inspected || len(s.caches["jobs"].List()) > 0
	case "stale cache":
		done = len(s.caches["jobs"].List()) > 0
	default:
		list, err := resourceOf(s.client, "jobs").List(ctx, metav1.ListOptions{})
		if err != nil {
			return err
		}
		done = len(list.Items) > 0
	}
	if done {
		return nil
	}
	pod := values{"restartPolicy": "Never", "containers": []any{values{"name": "inspect", "image": "inspect"}}}
	err := s.make(ctx, ship, "jobs", "Job", "inspection-", values{"spec": values{"template": values{"spec": pod}}})
	s.inspected = err == nil
	return err
}

func launch(t *testing.T, env *apiservertest.Env, cabins int64) *unstructured.Unstructured {
	ship := values{"apiVersion": "example.com/v1", "kind": "Ship", "metadata": values{"name": "hull"}, "spec": values{"cabins": cabins}}
	ships := resourceOf(dynamic.NewForConfigOrDie(env.RESTConfig()), "ships")
	applied, err := ships.Apply(t.Context(), "hull", &unstructured.Unstructured{Object: ship}, metav1.ApplyOptions{FieldManager: "test"})
	check(t, err)
	return applied
}

func scrap(t *testing.T, env *apiservertest.Env) {
	check(t, resourceOf(dynamic.NewForConfigOrDie(env.RESTConfig()), "ships").Delete(t.Context(), "hull", metav1.DeleteOptions{}))
}

// voyage builds a ship, takes a cabin away and brings it back, and scraps the ship.
func voyage(bug string) func(*testing.T, *apiservertest.Env) {
	return func(t *testing.T, env *apiservertest.Env) {
		env.Run(shipyardWith(bug))
		for _, cabins := range []int64{2, 1, 2} {
			launch(t, env, cabins)
			env.Settle()
		}
		scrap(t, env)
	}
}

func exploreShips(t *testing.T, scenario func(*testing.T, *apiservertest.Env), plan apiservertest.Plan) {
	apiservertest.Explore(t, scenario, apiservertest.Manifests(folder(t, "crd.yaml", shipCRD)), apiservertest.Nodes(2), apiservertest.Exploring(plan))
}
