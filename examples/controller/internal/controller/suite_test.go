package controller_test

import (
	"net/http"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
	v1 "github.com/coracle-k8s/coracle/examples/controller/api/v1"
	"github.com/coracle-k8s/coracle/examples/controller/internal/controller"
	"github.com/coracle-k8s/coracle/examples/controller/internal/operator"
)

// manager is the user as whom the operator runs, with the roles in config/rbac.
var manager = apiservertest.ServiceAccount("system", "controller-manager")

func TestMain(m *testing.M) {
	apiservertest.DisarmErrorBackoff()
	ctrl.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	os.Exit(m.Run())
}

// bubble runs a test in parallel with the others, on a clock of its own.
func bubble(t *testing.T, test func(t *testing.T)) {
	t.Parallel()
	synctest.Test(t, test)
}

// pass moves the bubble's clock on, and lets all finish that is due by then. It takes no real time.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// A cluster is a server, a running manager and an administrator's client.
type cluster struct {
	*apiservertest.Env
	client.Client
	t *testing.T
}

// start runs a controller against the project's manifests.
func start(t *testing.T, setup func(ctrl.Manager) error) *cluster {
	return startWith(t, setup, apiservertest.Manifests("../../config"))
}

func startWith(t *testing.T, setup func(ctrl.Manager) error, options ...apiservertest.Option) *cluster {
	webhooks := http.NewServeMux()
	env := apiservertest.Start(t, append(options, apiservertest.Webhooks(webhooks))...)
	mgr, err := operator.New(env.RESTConfigForServiceAccount("system", "controller-manager"), webhooks, setup)
	check(t, err)
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(t.Context()) }()
	t.Cleanup(func() { check(t, <-stopped) })

	c, err := client.New(env.RESTConfig(), client.Options{Scheme: operator.Scheme()})
	check(t, err)
	pass(time.Second) // the manager looks at its caches on a timer
	return &cluster{env, c, t}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "default", Name: name} }

// create makes a Preview, and waits until the operator has nothing left to do for now.
func (c *cluster) create(name string) {
	c.t.Helper()
	check(c.t, c.Create(c.t.Context(), &v1.Preview{ObjectMeta: named(name), Spec: v1.PreviewSpec{Image: "shop:1.0"}}))
	synctest.Wait()
}

// edit changes a Preview, and waits likewise.
func (c *cluster) edit(name string, change func(*v1.PreviewSpec)) {
	c.t.Helper()
	p := c.preview(name)
	change(&p.Spec)
	check(c.t, c.Update(c.t.Context(), p))
	synctest.Wait()
}

// preview returns nil if there is none.
func (c *cluster) preview(name string) *v1.Preview {
	c.t.Helper()
	p := &v1.Preview{ObjectMeta: named(name)}
	err := c.Get(c.t.Context(), client.ObjectKeyFromObject(p), p)
	if apierrors.IsNotFound(err) {
		return nil
	}
	check(c.t, err)
	return p
}

func (c *cluster) deployments() []appsv1.Deployment {
	c.t.Helper()
	var list appsv1.DeploymentList
	check(c.t, c.List(c.t.Context(), &list))
	return list.Items
}

func (c *cluster) routes() map[string]string {
	c.t.Helper()
	routes := controller.Routes()
	check(c.t, c.Get(c.t.Context(), client.ObjectKeyFromObject(routes), routes))
	return routes.Data
}
