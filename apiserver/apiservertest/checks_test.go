package apiservertest_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	appsclient "k8s.io/client-go/kubernetes/typed/apps/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

// A reaction is what a controller does about a ConfigMap of the default namespace.
type reaction func(ctx context.Context, c coreclient.ConfigMapInterface, m *corev1.ConfigMap)

// react runs an informer that calls a reaction for each creation and update, until ctx ends.
func react(ctx context.Context, config *rest.Config, do reaction) {
	client := coreclient.NewForConfigOrDie(config)
	handle := func(object any) {
		if m := object.(*corev1.ConfigMap); m.Name != "kube-root-ca.crt" {
			do(ctx, client.ConfigMaps("default"), m.DeepCopy())
		}
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(client.RESTClient(), "configmaps", "default", fields.Everything()),
		ObjectType:    &corev1.ConfigMap{},
		Handler:       cache.ResourceEventHandlerFuncs{AddFunc: handle, UpdateFunc: func(_, object any) { handle(object) }},
	})
	informer.RunWithContext(ctx)
}

// withController starts a server, a controller whose user is "operator", and the ConfigMap "a".
func withController(t testing.TB, do reaction, options ...apiservertest.Option) *apiservertest.Env {
	env := apiservertest.Start(t, options...)
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { react(ctx, env.RESTConfigForUser("operator", "system:masters"), do) })
	t.Cleanup(func() {
		stop()
		running.Wait()
	})
	check(t, create(t, configMaps(env.RESTConfig(), "default"), "a"))
	return env
}

func set(ctx context.Context, c coreclient.ConfigMapInterface, name, key, value string) error {
	_, err := c.Patch(ctx, name, types.MergePatchType, fmt.Appendf(nil, `{"data": {%q: %q}}`, key, value), metav1.PatchOptions{})
	return err
}

// countTo is a controller that triggers itself until it has written n times.
func countTo(n int) reaction {
	return func(ctx context.Context, c coreclient.ConfigMapInterface, m *corev1.ConfigMap) {
		if i, _ := strconv.Atoi(m.Data["probe"]); i < n {
			_ = set(ctx, c, m.Name, "probe", strconv.Itoa(i+1))
		}
	}
}

const forEver = 1 << 30

// tryInBubble is try in a bubble of its own.
func tryInBubble(t *testing.T, test func(t testing.TB)) (log string) {
	synctest.Test(t, func(t *testing.T) { log = try(t, test) })
	return log
}

func deploy(t testing.TB, env *apiservertest.Env, replicas int32) appsclient.DeploymentInterface {
	labels := map[string]string{"app": "web"}
	c := appsclient.NewForConfigOrDie(env.RESTConfig()).Deployments("default")
	_, err := c.Create(t.Context(), &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: "web"}, Spec: appsv1.DeploymentSpec{
		Replicas: &replicas, Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "web", Image: "web:1"}}},
		},
	}}, metav1.CreateOptions{})
	check(t, err)
	return c
}

func TestSettleWaitsForARolloutAndForSlowRequests(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		env := apiservertest.Start(t, apiservertest.Nodes(3))
		c := deploy(t, env, 250)
		env.Settle()
		web, err := c.Get(t.Context(), "web", metav1.GetOptions{})
		check(t, err)
		equal(t, "available", web.Status.AvailableReplicas, 250)

		env.Delay(match{Verb: "create", Resource: "configmaps"}, 40*time.Second)
		go func() { _ = create(t, configMaps(env.RESTConfig(), "default"), "late") }()
		env.Settle()
		equal(t, "the slow write is done", exists(t, env, "/api/v1/namespaces/default/configmaps/late"), true)
	})
}

func TestSettleSaysWhatKeepsChanging(t *testing.T) {
	t.Parallel()
	for want, do := range map[string]reaction{
		"configmaps default/a was written 200 times by operator; only .data.probe differs": countTo(forEver),
		"by operator; only .data.seen differs": func(ctx context.Context, c coreclient.ConfigMapInterface, m *corev1.ConfigMap) {
			select {
			case <-time.After(2 * time.Second):
				_ = set(ctx, c, m.Name, "seen", time.Now().String())
			case <-ctx.Done():
			}
		},
		"by operator; it is deleted and made again": func(ctx context.Context, c coreclient.ConfigMapInterface, m *corev1.ConfigMap) {
			_ = c.Delete(ctx, m.Name, metav1.DeleteOptions{})
			_, _ = c.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: m.Name}}, metav1.CreateOptions{})
		},
		"configmaps default/copy-*, and goes on": func(ctx context.Context, c coreclient.ConfigMapInterface, _ *corev1.ConfigMap) {
			_, _ = c.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{GenerateName: "copy-"}}, metav1.CreateOptions{})
		},
	} {
		contains(t, tryInBubble(t, func(t testing.TB) {
			env := withController(t, do)
			env.Settle()
			t.Errorf("Settle has returned")
		}), "does not settle", want)
	}
}

func TestSettleInRealTime(t *testing.T) {
	t.Parallel()
	contains(t, try(t, func(t testing.TB) {
		env := withController(t, countTo(forEver))
		for range 100 { // a loaded machine may pause for longer than Settle waits
			env.Settle()
		}
	}), "configmaps default/a was written 200 times by operator; only .data.probe differs")
}

func TestAHotLoopFailsItsOwnTest(t *testing.T) {
	t.Parallel()
	log := tryInBubble(t, func(t testing.TB) {
		withController(t, countTo(forEver))
		synctest.Wait()
		time.Sleep(time.Hour)
		t.Log("the test went on")
	})
	contains(t, log, "a hot loop: configmaps default/a was written 2000 times by operator; only .data.probe differs", "the test went on")
	equal(t, "failures", strings.Count(log, "a hot loop: "), 1)
}

func TestARetryWithoutAPauseFailsItsOwnTest(t *testing.T) {
	t.Parallel()
	contains(t, tryInBubble(t, func(t testing.TB) {
		withController(t, func(ctx context.Context, c coreclient.ConfigMapInterface, _ *corev1.ConfigMap) {
			for ctx.Err() == nil {
				_, _ = c.Get(ctx, "absent", metav1.GetOptions{})
			}
		})
		time.Sleep(time.Minute)
	}), "a hot loop: 10000 requests without a pause have changed nothing", "operator: get configmaps default/absent: 404")
}

func TestSettleWaitsForAControllerThatLags(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		env := withController(t, func(ctx context.Context, c coreclient.ConfigMapInterface, m *corev1.ConfigMap) {
			if m.Name == "a" {
				select {
				case <-release:
					_ = set(ctx, c, "b", "seen", m.Data["wanted"])
				case <-ctx.Done():
				}
			}
		})
		c := configMaps(env.RESTConfig(), "default")
		check(t, create(t, c, "b"))
		for i := range 300 {
			check(t, set(t.Context(), c, "a", "wanted", strconv.Itoa(i)))
		}
		close(release)
		env.Settle()
		b, err := c.Get(t.Context(), "b", metav1.GetOptions{})
		check(t, err)
		equal(t, "seen", b.Data["seen"], "299")
	})
}

func TestHonestWorkIsNoHotLoop(t *testing.T) {
	t.Parallel()
	const many = 2100 // more than a controller may write in a row
	echo := func(ctx context.Context, c coreclient.ConfigMapInterface, m *corev1.ConfigMap) {
		_ = set(ctx, c, m.Name, "seen", m.Data["wanted"])
	}
	update := func(t testing.TB, env *apiservertest.Env, between func()) {
		c := configMaps(env.RESTConfigForUser("operator", "system:masters"), "default")
		for i := range many {
			if err := set(t.Context(), c, "a", "wanted", strconv.Itoa(i)); err != nil {
				t.Errorf("%v", err)
			}
			between()
		}
	}
	for name, test := range map[string]func(t testing.TB){
		"the test updates, as the controller's user": func(t testing.TB) { update(t, withController(t, echo), synctest.Wait) },
		"the test applies manifests": func(t testing.TB) {
			env := withController(t, echo)
			for i := range many {
				text := fmt.Appendf(nil, `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"wanted": "%d"}}`, i)
				check(t, env.Server().Apply(t.Context(), fstest.MapFS{"a.json": {Data: text}}))
				synctest.Wait()
			}
		},
		"it is allowed":         func(t testing.TB) { withController(t, countTo(many), apiservertest.AllowHotLoops()) },
		"its goroutine updates": func(t testing.TB) { go update(t, withController(t, countTo(0)), func() {}) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				test(t)
				time.Sleep(time.Minute)
			})
		})
	}
}

func TestCheckIdle(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		do   reaction
		want []string
	}{
		"idle": {do: countTo(3)},
		"a time that virtual time hides": {
			func(ctx context.Context, c coreclient.ConfigMapInterface, m *corev1.ConfigMap) {
				_ = set(ctx, c, m.Name, "seen", time.Now().UTC().Format(time.TimeOnly))
			},
			[]string{"after an event that changed nothing", `operator: patch configmaps default/a: .data.seen: "00:00:00" → "00:01:10"`},
		},
		"a write that changes nothing": {
			func(ctx context.Context, c coreclient.ConfigMapInterface, m *corev1.ConfigMap) {
				_, _ = c.Update(ctx, m, metav1.UpdateOptions{})
			},
			[]string{"operator: update configmaps default/a: nothing changed"},
		},
		"a periodic write": {
			func(ctx context.Context, c coreclient.ConfigMapInterface, m *corev1.ConfigMap) {
				time.AfterFunc(30*time.Second, func() { countTo(forEver)(ctx, c, m) })
			},
			[]string{"as time passed", ".data.probe"},
		},
	} {
		log := tryInBubble(t, func(t testing.TB) { withController(t, tc.do, apiservertest.Nodes(1)).CheckIdle() })
		equal(t, name+" passes\n"+log, log == "", tc.want == nil)
		contains(t, log, tc.want...)
	}
	contains(t, tryInBubble(t, func(t testing.TB) { apiservertest.Start(t).CheckIdle() }), "no controller to wake")
}

func TestCheckIdleRestartsAProgramThatIgnoresEvents(t *testing.T) {
	t.Parallel()
	contains(t, tryInBubble(t, func(t testing.TB) {
		env := apiservertest.Start(t)
		check(t, create(t, configMaps(env.RESTConfig(), "default"), "a"))
		env.Run(apiservertest.Program{Name: "stamper", Main: func(ctx context.Context, h apiservertest.Host) error {
			var once sync.Once
			h.Ready()
			react(ctx, h.Config, func(ctx context.Context, c coreclient.ConfigMapInterface, m *corev1.ConfigMap) {
				once.Do(func() { _ = set(ctx, c, m.Name, "seen", time.Now().String()) })
			})
			return nil
		}})
		env.CheckIdle()
	}), "there were writes after a restart", "stamper: patch configmaps default/a: .data.seen")
}

func TestAlwaysNamesTheWriteThatBrokeIt(t *testing.T) {
	t.Parallel()
	log := tryInBubble(t, func(t testing.TB) {
		env := apiservertest.Start(t, apiservertest.Nodes(1))
		c := deploy(t, env, 2)
		env.Settle()
		env.Always("at most two pods", func(s apiservertest.State) error {
			if pods := apiservertest.List[corev1.Pod](s, "pods"); len(pods) > 2 {
				return fmt.Errorf("%d pods for %s", len(pods), apiservertest.Get[appsv1.Deployment](s, "deployments", "default", "web").Spec.Template.Spec.Containers[0].Image)
			}
			return nil
		})
		_, err := c.Patch(t.Context(), "web", types.JSONPatchType, []byte(`[{"op": "add", "path": "/spec/template/spec/containers/0/image", "value": "web:2"}]`), metav1.PatchOptions{})
		check(t, err)
		env.Settle()
	})
	contains(t, log, `the invariant "at most two pods" is broken: 3 pods for web:2`+"\nby this write:\n", "replicaset: create pods default/web-")
	equal(t, "failures", strings.Count(log, "is broken"), 1)
}

func TestAlwaysSeesEveryStateInOrder(t *testing.T) {
	t.Parallel()
	env := apiservertest.Start(t, apiservertest.WithoutControllers())
	const writers, each = 4, 25
	calls := 0
	env.Always("each change adds one", func(s apiservertest.State) error {
		found := 0
		for _, m := range apiservertest.List[unstructured.Unstructured](s, "configmaps") {
			if m.GetNamespace() == "default" {
				found++
			}
		}
		if calls++; found != calls-1 || calls > 1 && apiservertest.Get[corev1.ConfigMap](s, "configmaps", "default", s.Change.Name) == nil {
			return fmt.Errorf("%d objects in call %d", found, calls)
		}
		return nil
	})
	var wg sync.WaitGroup
	for w := range writers {
		wg.Go(func() {
			for i := range each {
				equal(t, "the error", create(t, configMaps(env.RESTConfig(), "default"), fmt.Sprint("m", w, "-", i)), nil)
			}
		})
	}
	wg.Wait()
	equal(t, "calls", calls, 1+writers*each)
}

func TestMistakesInAnInvariant(t *testing.T) {
	t.Parallel()
	for want, invariant := range map[string]func(apiservertest.State) error{
		"is nil":                      nil,
		"not hold at the start: sunk": func(apiservertest.State) error { return errors.New("sunk") },
		`"pod" is not served`: func(s apiservertest.State) error {
			apiservertest.List[corev1.Pod](s, "pod")
			return nil
		},
		"namespaces default is no int": func(s apiservertest.State) error {
			apiservertest.Get[int](s, "namespaces", "", "default")
			return nil
		},
		"its check panicked: boom": func(s apiservertest.State) error {
			if len(apiservertest.List[unstructured.Unstructured](s, "boats")) > 0 {
				panic("boom")
			}
			return nil
		},
	} {
		contains(t, try(t, func(t testing.TB) {
			env := apiservertest.Start(t, apiservertest.Manifests("testdata/config/crd"))
			env.Always("it", invariant)
			check(t, createBoat(t, env, "a", 1))
		}), want)
	}
}
