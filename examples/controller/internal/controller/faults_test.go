package controller_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
	v1 "github.com/coracle-k8s/coracle/examples/controller/api/v1"
	"github.com/coracle-k8s/coracle/examples/controller/internal/controller"
)

// A contest is one controller, with or without a fault, and the number of Deployments that it makes for one Preview.
type contest struct {
	name        string
	setup       func(ctrl.Manager) error
	fault       bool
	deployments int
}

func TestStaleCache(t *testing.T) {
	t.Parallel()
	for _, tc := range []contest{
		{"the naive controller passes a plain test", trustsItsCache, false, 1},
		{"the naive controller makes a second Deployment", trustsItsCache, true, 2},
		{"the example makes one", controller.Setup, true, 1},
	} {
		t.Run(tc.name, func(t *testing.T) {
			bubble(t, func(t *testing.T) {
				c := start(t, tc.setup)
				hold := c.HoldEvents(apiservertest.Match{Resource: "deployments", User: manager})
				if !tc.fault {
					hold.Stop()
				}
				c.create("shop")
				c.edit("shop", func(s *v1.PreviewSpec) { s.Replicas = 3 })
				hold.Stop()
				synctest.Wait()
				equal(t, "a watch was held", hold.Fired() == 1, tc.fault)
				equal(t, "Deployments", len(c.deployments()), tc.deployments)
			})
		})
	}
}

func TestCommitThenFail(t *testing.T) {
	t.Parallel()
	for _, tc := range []contest{
		{"the naive controller passes a plain test", trustsErrors, false, 1},
		{"the naive controller makes a second Deployment", trustsErrors, true, 2},
		{"the example makes one", controller.Setup, true, 1},
	} {
		t.Run(tc.name, func(t *testing.T) {
			bubble(t, func(t *testing.T) {
				c := start(t, tc.setup)
				lost := c.FailAfterCommit(apiservertest.Match{Verb: "create", Resource: "deployments", Times: 1}, errors.New("the reply was lost"))
				if !tc.fault {
					lost.Stop()
				}
				c.create("shop")
				pass(time.Second) // the controller backs off before it tries again
				equal(t, "a reply was lost", lost.Fired() == 1, tc.fault)
				equal(t, "Deployments", len(c.deployments()), tc.deployments)
				equal(t, "the status names one", c.preview("shop").Status.Deployment != "", true)
			})
		})
	}
}

func TestStaleCacheDoesNotExpireAnExtendedPreview(t *testing.T) {
	bubble(t, func(t *testing.T) {
		c := start(t, controller.Setup)
		c.create("shop")
		c.edit("shop", func(s *v1.PreviewSpec) { s.Lifetime.Duration = time.Minute })
		c.HoldEvents(apiservertest.Match{Resource: "previews", Name: "shop"})
		c.edit("shop", func(s *v1.PreviewSpec) { s.Lifetime.Duration = time.Hour })
		pass(2 * time.Minute)
		equal(t, "being deleted", c.preview("shop").DeletionTimestamp, nil)
	})
}

func TestErrorsAreRetried(t *testing.T) {
	t.Parallel()
	for name, err := range map[string]error{
		"conflict":          apierrors.NewConflict(schema.GroupResource{Group: "example.com", Resource: "previews"}, "shop", errors.New("try again")),
		"too many requests": apierrors.NewTooManyRequests("slow down", 5),
		"internal error":    errors.New("the disk is full"),
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(t *testing.T) {
				c := start(t, controller.Setup)
				fault := c.Fail(apiservertest.Match{Verb: "update", Resource: "previews/status", Times: 3}, err)
				c.create("shop")
				pass(time.Minute)
				equal(t, "failures", fault.Fired(), 3)
				equal(t, "the status", c.preview("shop").Status.Deployment, "shop")
			})
		})
	}
}

func TestFinalizerWaitsForASlowRoute(t *testing.T) {
	bubble(t, func(t *testing.T) {
		c := start(t, controller.Setup)
		c.create("shop")
		c.Delay(apiservertest.Match{Verb: "patch", Resource: "configmaps", Name: "routes", Nth: 1}, 30*time.Second)
		check(t, c.Delete(t.Context(), c.preview("shop")))
		pass(29 * time.Second)
		equal(t, "the Preview is still there", c.preview("shop") != nil, true)
		pass(time.Second)
		equal(t, "the Preview", c.preview("shop"), nil)
	})
}

func TestLostWatchesLoseNoChange(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*apiservertest.Env, apiservertest.Match) *apiservertest.Fault{
		"cut":     (*apiservertest.Env).CutWatches,
		"expired": (*apiservertest.Env).ExpireHistory,
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(t *testing.T) {
				c := start(t, controller.Setup)
				c.create("shop")
				// Only the watch that is open now is held, so the change is one that it never delivers.
				c.HoldEvents(apiservertest.Match{Resource: "previews", Times: 1})
				c.edit("shop", func(s *v1.PreviewSpec) { s.Replicas = 3 })
				equal(t, "replicas before", *c.deployments()[0].Spec.Replicas, 1)

				equal(t, "watches", lose(c.Env, apiservertest.Match{Resource: "previews"}).Fired(), 1)
				pass(time.Minute)
				equal(t, "replicas after", *c.deployments()[0].Spec.Replicas, 3)
			})
		})
	}
}
