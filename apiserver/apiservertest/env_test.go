package apiservertest_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
	"github.com/coracle-k8s/coracle/auth"
)

func TestParallelTestsShareNothing(t *testing.T) {
	for i := range 8 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			env := apiservertest.Start(t, apiservertest.Manifests("testdata/config/crd"))
			check(t, createBoat(t, env, "same", 2))
		})
	}
}

func TestManifestsHaveTheTimeOfTheirBubble(t *testing.T) {
	manifests := apiservertest.Manifests("testdata/config/crd", "testdata/config/samples")
	test := func(t *testing.T) {
		boat, err := boats(apiservertest.Start(t, manifests).RESTConfig(), "v1").Get(t.Context(), "sample", metav1.GetOptions{})
		check(t, err)
		if age := time.Since(boat.GetCreationTimestamp().Time); age < 0 || age > time.Hour {
			t.Errorf("the boat is %v old", age)
		}
	}
	test(t)
	synctest.Test(t, test)
	synctest.Test(t, test)
}

func TestControllers(t *testing.T) {
	for name, tc := range map[string]struct {
		option             apiservertest.Option
		collected, account bool
	}{
		"all":     {apiservertest.Option{}, true, true},
		"but one": {apiservertest.WithoutControllers("garbagecollector"), false, true},
		"none":    {apiservertest.WithoutControllers(), false, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				env := apiservertest.Start(t, tc.option)
				_, err := configMaps(env.RESTConfig(), "default").Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
					Name: "orphan", OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: "gone", UID: "1"}},
				}}, metav1.CreateOptions{})
				check(t, err)
				synctest.Wait()
				equal(t, "collected", !exists(t, env, "/api/v1/namespaces/default/configmaps/orphan"), tc.collected)
				equal(t, "the default account", exists(t, env, "/api/v1/namespaces/default/serviceaccounts/default"), tc.account)
			})
		})
	}
}

func TestPodsNeedNoServiceAccount(t *testing.T) {
	_, err := coreclient.NewForConfigOrDie(apiservertest.Start(t).RESTConfig()).Pods("default").Create(t.Context(), &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "a"},
		Spec:       corev1.PodSpec{ServiceAccountName: "absent", Containers: []corev1.Container{{Name: "a", Image: "a"}}},
	}, metav1.CreateOptions{})
	check(t, err)
}

func TestConfigureKeepsTheTestsOwnHooks(t *testing.T) {
	var requests, decisions atomic.Int32
	env := apiservertest.Start(t, apiservertest.Manifests("testdata/config/crd"), apiservertest.Configure(func(c *apiserver.Config) {
		c.Kinds = nil
		c.OnDecision = func(*auth.Request, auth.Decision) { decisions.Add(1) }
		c.Middleware = func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				requests.Add(1)
				next.ServeHTTP(w, r)
			})
		}
	}))
	env.Fail(apiservertest.Match{Name: "sunk"}, errors.New("no"))
	check(t, createBoat(t, env, "afloat", 1))
	equal(t, "the fault acts", createBoat(t, env, "sunk", 1) != nil, true)
	equal(t, "requests", requests.Load(), 1)
	equal(t, "decisions", decisions.Load(), 1)
	equal(t, "pods are served", exists(t, env, "/api/v1/pods"), false)
}

func TestUsersHaveWhatRBACGrants(t *testing.T) {
	env := apiservertest.Start(t, apiservertest.Manifests("testdata/config/rbac"))
	for name, tc := range map[string]struct {
		config  *rest.Config
		allowed bool
	}{
		"user":            {env.RESTConfigForUser("alice", "dev"), false},
		"master":          {env.RESTConfigForUser("bob", "system:masters"), true},
		"bound-account":   {env.RESTConfigForServiceAccount("system", "controller-manager"), true},
		"another-account": {env.RESTConfigForServiceAccount("system", "other"), false},
	} {
		if err := create(t, configMaps(tc.config, "system"), name); tc.allowed && err != nil || !tc.allowed && !apierrors.IsForbidden(err) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestForksAreApart(t *testing.T) {
	var snapshot *apiserver.Snapshot
	synctest.Test(t, func(t *testing.T) {
		env := apiservertest.Start(t, apiservertest.Manifests("testdata/config/crd"))
		check(t, create(t, configMaps(env.RESTConfig(), "default"), "before"))
		snapshot = env.Snapshot()
		check(t, create(t, configMaps(env.RESTConfig(), "default"), "after"))
	})
	more := apiservertest.Manifests("testdata/config/samples")
	for _, name := range []string{"one", "two"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				env := apiservertest.Start(t, apiservertest.From(snapshot), more)
				c := configMaps(env.RESTConfig(), "default")
				check(t, create(t, c, name))
				equal(t, "ConfigMaps", names(t, c), "before "+name)
				equal(t, "the sample", exists(t, env, "/apis/example.com/v1/namespaces/default/boats/sample"), true)
			})
		})
	}
}

func TestKubeconfig(t *testing.T) {
	var c coreclient.ConfigMapInterface
	try(t, func(t testing.TB) {
		env := apiservertest.Start(t)
		equal(t, "the second path", env.Kubeconfig(), env.Kubeconfig())
		config, err := clientcmd.BuildConfigFromFlags("", env.Kubeconfig())
		check(t, err)
		equal(t, "TLS on loopback", strings.HasPrefix(config.Host, "https://127.0.0.1:") && !config.Insecure, true)
		c = configMaps(config, "default")
		check(t, create(t, c, "a"))
		equal(t, "ConfigMaps", names(t, configMaps(env.RESTConfig(), "default")), "a")
	})
	equal(t, "served after the test", create(t, c, "b") == nil, false)
}

func TestOnlyAFailedTestLogs(t *testing.T) {
	test := func(t testing.TB) {
		env := apiservertest.Start(t, apiservertest.Manifests("testdata/config"))
		config := env.RESTConfig()
		config.ContentType = "application/vnd.kubernetes.protobuf"
		c := configMaps(config, "default")
		for range 50 {
			names(t, c)
		}
		env.Fail(apiservertest.Match{Name: "b"}, errors.New("two\nlines"))
		_, _, _, _ = create(t, c, "a"), create(t, c, "a"), create(t, c, "b"), createBoat(t, env, "a", 0)
	}
	equal(t, "the log of a test that passes", try(t, test), "")
	contains(t, try(t, func(t testing.TB) { test(t); t.Fail() }),
		"admin: create configmaps default/a\n",
		`admin: create configmaps default/a: 409 configmaps "a" already exists`,
		`: 500 (fault) two\nlines`, "a boat needs an oar",
		`issuer.yaml:1: the kind "Issuer"`, "no Webhooks option answers for it", "testdata/config/samples: ")
}

func TestMistakesFailTheTest(t *testing.T) {
	start := func(o apiservertest.Option) func(testing.TB) { return func(t testing.TB) { apiservertest.Start(t, o) } }
	files := func(files ...string) func(testing.TB) { return start(apiservertest.Manifests(folder(t, files...))) }
	for want, test := range map[string]func(testing.TB){
		"absent":                start(apiservertest.Manifests("testdata/absent")),
		"has no manifests":      files("README.md", "text"),
		"broken.yaml":           files("broken.yaml", "a: [", "kustomization.yaml", "resources: [broken.yaml]"),
		"kustomization.yaml":    files("kustomization.yaml", "resources: 3"),
		`"Rol"`:                 files("role.yaml", "{apiVersion: rbac.authorization.k8s.io/v1, kind: Rol, metadata: {name: a}}"),
		`"app/v1"`:              files("app.yaml", "{apiVersion: app/v1, kind: Deployment, metadata: {name: a}}"),
		`"Bot"`:                 start(apiservertest.Manifests("testdata/config/crd", folder(t, "boat.yaml", "{apiVersion: example.com/v1, kind: Bot, metadata: {name: a}}"))),
		"absent.yaml":           files("kustomization.yaml", "resources: [absent.yaml]"),
		"bad.yaml:3":            files("bad.yaml", "\n\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: A_}"),
		`no controller "gc"`:    start(apiservertest.WithoutControllers("gc")),
		"From is nil":           start(apiservertest.From(nil)),
		"Webhooks is nil":       start(apiservertest.Webhooks(nil)),
		"needs an error":        func(t testing.TB) { apiservertest.Start(t).Fail(match{}, nil) },
		`Verb "POST"`:           func(t testing.TB) { apiservertest.Start(t).Delay(match{Verb: "POST"}, 1) },
		`Resource "Pod"`:        func(t testing.TB) { apiservertest.Start(t).CutWatches(match{Resource: "Pod"}) },
		"negative":              func(t testing.TB) { apiservertest.Start(t).ExpireHistory(match{Nth: -1}) },
		`Resource "configmap"`:  func(t testing.TB) { apiservertest.Start(t).Delay(match{Resource: "configmap"}, 1) },
		`Resource "pods.apps"`:  func(t testing.TB) { apiservertest.Start(t).HoldEvents(match{Resource: "pods.apps"}) },
		`Resource "pods/state"`: func(t testing.TB) { apiservertest.Start(t).Delay(match{Resource: "pods/state"}, 1) },
		`no verb "list"`:        func(t testing.TB) { apiservertest.Start(t).Delay(match{Verb: "list", Resource: "pods/status"}, 1) },
		"has no namespace":      func(t testing.TB) { apiservertest.Start(t).Delay(match{Resource: "nodes", Namespace: "default"}, 1) },
		"leaves watches alone":  func(t testing.TB) { apiservertest.Start(t).FailAfterCommit(match{Verb: "watch"}, errors.New("lost")) },
		`User "amdin"`:          func(t testing.TB) { apiservertest.Start(t).Delay(match{User: "amdin"}, 1) },
		`user "nobody"`:         func(t testing.TB) { apiservertest.Start(t).RBACReport("nobody") },
		"acts on watches":       func(t testing.TB) { apiservertest.Start(t).HoldEvents(match{Verb: "update"}) },
	} {
		contains(t, try(t, test), "apiservertest: ", want)
	}
}
