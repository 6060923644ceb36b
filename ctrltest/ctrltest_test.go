package ctrltest_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kruntime "k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
	"github.com/coracle-k8s/coracle/ctrltest"
)

// signer returns the set-up of a controller that signs each ConfigMap that nobody has signed.
func signer(name string) func(ctrl.Manager) error {
	return func(mgr ctrl.Manager) error {
		return reconciling(mgr, func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
			var m corev1.ConfigMap
			if err := mgr.GetClient().Get(ctx, request.NamespacedName, &m); err != nil || m.Data["by"] != "" {
				return ctrl.Result{}, client.IgnoreNotFound(err)
			}
			m.Data = map[string]string{"by": name}
			return ctrl.Result{}, mgr.GetClient().Update(ctx, &m)
		})
	}
}

func reconciling(mgr ctrl.Manager, r reconcile.Func) error {
	return ctrl.NewControllerManagedBy(mgr).For(&corev1.ConfigMap{}).Complete(r)
}

func create(t testing.TB, env *apiservertest.Env) (client.Client, *corev1.ConfigMap, error) {
	c, err := client.New(env.RESTConfig(), client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", GenerateName: "note-"}}
	return c, m, c.Create(t.Context(), m)
}

// wantSigner makes a ConfigMap, waits, and checks who has signed it.
func wantSigner(t *testing.T, env *apiservertest.Env, wait func(), want string) {
	t.Helper()
	c, m, err := create(t, env)
	wait()
	if err := errors.Join(err, c.Get(t.Context(), client.ObjectKeyFromObject(m), m)); err != nil || m.Data["by"] != want {
		t.Fatalf("signed by %q with the error %v, want %q", m.Data["by"], err, want)
	}
}

// synctest.Wait does not move the clock, so a controller that was still waiting for its cache would sign nothing.
func TestControllersAreAtWorkAfterEachStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env := apiservertest.Start(t)
		p := ctrltest.Run(env, signer("ann"))
		wantSigner(t, env, synctest.Wait, "ann")
		p.Kill()
		wantSigner(t, env, env.Settle, "")
		p.Restart()
		wantSigner(t, env, synctest.Wait, "ann")
	})
}

func TestInRealTime(t *testing.T) {
	env := apiservertest.Start(t)
	ctrltest.Run(env, signer("ann"), ctrltest.LeaderElection("signer")).Restart()
	wantSigner(t, env, env.Settle, "ann")
}

func TestAStandbyTakesOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env := apiservertest.Start(t)
		ann := ctrltest.Run(env, signer("ann"), ctrltest.Name("ann"), ctrltest.LeaderElection("signer"))
		ctrltest.Run(env, signer("bob"), ctrltest.Name("bob"), ctrltest.LeaderElection("signer"))
		ann.Restart()
		wantSigner(t, env, synctest.Wait, "ann")
		ann.Kill()
		wantSigner(t, env, synctest.Wait, "")
		time.Sleep(30 * time.Second)
		wantSigner(t, env, synctest.Wait, "bob")
	})
}

type labeller struct{}

func (labeller) Default(ctx context.Context, m *corev1.ConfigMap) error {
	ctrl.LoggerFrom(ctx).Info("Labelling")
	m.Labels = map[string]string{"seen": "yes"}
	return nil
}

func TestWebhooksLiveAndDieWithTheManager(t *testing.T) {
	log := failureOf(t, func(t testing.TB) {
		env := apiservertest.Start(t, apiservertest.Manifests("testdata"))
		p := ctrltest.Run(env, func(mgr ctrl.Manager) error {
			return ctrl.NewWebhookManagedBy(mgr, &corev1.ConfigMap{}).WithDefaulter(labeller{}).Complete()
		})
		p.Restart()
		_, m, alive := create(t, env)
		p.Kill()
		_, _, dead := create(t, env)
		t.Errorf("alive: %v %v; dead: %v", m.Labels, alive, dead)
	})
	wantAll(t, log, "alive: map[seen:yes] <nil>", `"operator" is not running`, "Labelling")
}

func TestFailuresNameTheirCause(t *testing.T) {
	indexed := func(mgr ctrl.Manager) error {
		return mgr.GetFieldIndexer().IndexField(context.Background(), &corev1.Secret{}, "none", func(client.Object) []string { return nil })
	}
	panics := func(mgr ctrl.Manager) error {
		return reconciling(mgr, func(context.Context, ctrl.Request) (ctrl.Result, error) { panic("out of ink") })
	}
	nobody := ctrltest.Account("default", "nobody")
	for _, tc := range []struct {
		name   string
		setup  func(ctrl.Manager) error
		option ctrltest.Option
		want   string
	}{
		{"setup fails", func(ctrl.Manager) error { return errors.New("no pen") }, ctrltest.Option{}, "setting up the manager: no pen"},
		{"a reconciler panics", panics, ctrltest.Option{}, "has panicked: out of ink"},
		{"the scheme lacks a kind", signer("ann"), ctrltest.Scheme(kruntime.NewScheme()), "no kind is registered for the type v1.ConfigMap"},
		{"a controller may not watch", signer("ann"), nobody, "configmaps is forbidden"},
		{"the manager's own cache never fills", indexed, nobody, "secrets is forbidden"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			wantAll(t, failureOf(t, func(t testing.TB) {
				env := apiservertest.Start(t)
				ctrltest.Run(env, tc.setup, tc.option)
				_, _, _ = create(t, env) // the test has failed if this does
				env.Settle()
			}), tc.want)
		})
	}
}

func wantAll(t *testing.T, log string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(log, want) {
			t.Errorf("the failure lacks %q:\n%s", want, log)
		}
	}
}

// failureOf runs a test in a bubble, and returns its log if it fails.
func failureOf(t *testing.T, test func(testing.TB)) string {
	r := &recorder{}
	synctest.Test(t, func(t *testing.T) {
		r.TB = t
		var running sync.WaitGroup
		running.Go(func() { test(r) })
		running.Wait()
	})
	if !r.Failed() {
		t.Fatal("the test has passed")
	}
	return r.log.String()
}

// A recorder keeps a failure from the real test.
type recorder struct {
	testing.TB
	mu     sync.Mutex
	log    strings.Builder
	failed bool
}

func (r *recorder) note(failed bool, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failed = r.failed || failed
	r.log.WriteString(text + "\n")
}

func (r *recorder) Failed() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.failed
}

func (r *recorder) Log(args ...any)                   { r.note(false, fmt.Sprint(args...)) }
func (r *recorder) Logf(format string, args ...any)   { r.note(false, fmt.Sprintf(format, args...)) }
func (r *recorder) Errorf(format string, args ...any) { r.note(true, fmt.Sprintf(format, args...)) }
func (r *recorder) Fatalf(format string, args ...any) {
	r.Errorf(format, args...)
	runtime.Goexit()
}
