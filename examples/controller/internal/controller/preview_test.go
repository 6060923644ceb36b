package controller_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
	v1 "github.com/coracle-k8s/coracle/examples/controller/api/v1"
	"github.com/coracle-k8s/coracle/examples/controller/internal/controller"
	"github.com/coracle-k8s/coracle/examples/controller/internal/operator"
)

func TestPreviewBecomesReady(t *testing.T) {
	bubble(t, func(t *testing.T) {
		c := start(t, controller.Setup)
		c.create("shop")
		equal(t, "the route", c.routes()["default.shop"], "shop.default.preview.example")
		equal(t, "starting", meta.IsStatusConditionFalse(c.preview("shop").Status.Conditions, "Ready"), true)

		// No container runs here, so the test plays the part of the Deployment controller.
		d := &c.deployments()[0]
		d.Status.ObservedGeneration, d.Status.Replicas, d.Status.ReadyReplicas = d.Generation, 1, 1
		check(t, c.Status().Update(t.Context(), d))
		synctest.Wait()
		equal(t, "ready", meta.IsStatusConditionTrue(c.preview("shop").Status.Conditions, "Ready"), true)
	})
}

func TestDeletedDeploymentComesBack(t *testing.T) {
	bubble(t, func(t *testing.T) {
		c := start(t, controller.Setup)
		c.create("shop")
		old := c.deployments()[0]
		check(t, c.Delete(t.Context(), &old))
		synctest.Wait()
		if now := c.deployments(); len(now) != 1 || now[0].UID == old.UID {
			t.Errorf("the Deployments are %v, want a new one", now)
		}
	})
}

// The hour is virtual. The finalizer removes the route, and the garbage collector the Deployment.
func TestPreviewExpiresAfterAnHour(t *testing.T) {
	bubble(t, func(t *testing.T) {
		c := start(t, controller.Setup)
		c.create("shop")
		pass(time.Hour - time.Second)
		equal(t, "Deployments a second before", len(c.deployments()), 1)
		pass(time.Second)
		equal(t, "the Preview", c.preview("shop"), nil)
		equal(t, "routes", len(c.routes()), 0)
		equal(t, "Deployments", len(c.deployments()), 0)
	})
}

func TestWithoutTheGarbageCollectorTheDeploymentStays(t *testing.T) {
	bubble(t, func(t *testing.T) {
		c := startWith(t, controller.Setup, apiservertest.Manifests("../../config"), apiservertest.WithoutControllers("garbagecollector"))
		c.create("shop")
		check(t, c.Delete(t.Context(), c.preview("shop")))
		synctest.Wait()
		equal(t, "the Preview", c.preview("shop"), nil)
		equal(t, "Deployments", len(c.deployments()), 1)
	})
}

func TestWebhookAndRulesRefuse(t *testing.T) {
	bubble(t, func(t *testing.T) {
		c := start(t, controller.Setup)
		err := c.Create(t.Context(), &v1.Preview{ObjectMeta: named("shop"), Spec: v1.PreviewSpec{Image: "shop"}})
		if !apierrors.IsForbidden(err) || !strings.Contains(err.Error(), "needs a fixed tag") {
			t.Errorf("an image without a tag: %v", err)
		}
		c.create("shop")
		p := c.preview("shop")
		p.Spec.Host = "other.example"
		if err := c.Update(t.Context(), p); !apierrors.IsInvalid(err) {
			t.Errorf("another host: %v", err)
		}
	})
}

// Each fork is also a restart of the operator, which finds its earlier work.
func TestForksOfOneFixture(t *testing.T) {
	t.Parallel()
	var fixture *apiserver.Snapshot
	synctest.Test(t, func(t *testing.T) {
		c := start(t, controller.Setup)
		for i := range 3 {
			c.create(fmt.Sprint("shop-", i))
		}
		fixture = c.Snapshot()
	})
	for _, name := range []string{"shop-0", "shop-2"} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(t *testing.T) {
				c := startWith(t, controller.Setup, apiservertest.From(fixture))
				check(t, c.Delete(t.Context(), c.preview(name)))
				synctest.Wait()
				equal(t, "Deployments", len(c.deployments()), 2)
				equal(t, "routes", len(c.routes()), 2)
			})
		})
	}
}

// The operator runs with its own roles, so every test shows that they are enough. This one shows that they are no more.
func TestRolesAreTheLeast(t *testing.T) {
	bubble(t, func(t *testing.T) {
		c := start(t, controller.Setup)
		c.create("shop")
		equal(t, "unused so far", fmt.Sprint(c.RBACReport(manager).Unused),
			"[ClusterRole/manager-role: delete previews.example.com ClusterRole/manager-role: update deployments.apps]")

		c.edit("shop", func(s *v1.PreviewSpec) { s.Replicas, s.Lifetime.Duration = 2, time.Minute })
		pass(time.Minute)
		if report := c.RBACReport(manager); len(report.Unused) > 0 {
			t.Errorf("never used: %v\nthese roles would do:\n%s", report.Unused, report.Roles)
		}
	})
}

// A kubeconfig is for other programs, such as kubectl. Its port is real, so there is no bubble.
func TestKubeconfig(t *testing.T) {
	t.Parallel()
	env := apiservertest.Start(t, apiservertest.Manifests("../../config/crd"))
	config, err := clientcmd.BuildConfigFromFlags("", env.Kubeconfig())
	check(t, err)
	c, err := client.New(config, client.Options{Scheme: operator.Scheme()})
	check(t, err)
	p := &v1.Preview{ObjectMeta: named("shop"), Spec: v1.PreviewSpec{Image: "shop:1.0", Host: "shop.example"}}
	check(t, c.Create(t.Context(), p))
	equal(t, "the default lifetime", p.Spec.Lifetime.Duration, time.Hour)
}
