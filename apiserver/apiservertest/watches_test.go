package apiservertest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

func follow(t *testing.T, c coreclient.ConfigMapInterface, version string) func() string {
	t.Helper()
	return followWith(t, c, metav1.ListOptions{ResourceVersion: version})
}

// followWith opens a watch, and returns a function that tells what has come since its last call.
func followWith(t *testing.T, c coreclient.ConfigMapInterface, options metav1.ListOptions) func() string {
	t.Helper()
	w, err := c.Watch(t.Context(), options)
	check(t, err)
	t.Cleanup(w.Stop)
	return func() string {
		var seen []string
		for !slices.Contains(seen, "end") {
			synctest.Wait()
			select {
			case event, open := <-w.ResultChan():
				seen = append(seen, describe(event, open))
			default:
				return strings.Join(seen, ", ")
			}
		}
		return strings.Join(seen, ", ")
	}
}

func describe(event watch.Event, open bool) string {
	switch o := event.Object.(type) {
	case *metav1.Status:
		return fmt.Sprint(o.Code, " ", o.Reason)
	case *corev1.ConfigMap:
		return strings.TrimSpace(string(event.Type) + " " + o.Name)
	}
	if open {
		return fmt.Sprint(event)
	}
	return "end"
}

func informerOptions() metav1.ListOptions {
	return metav1.ListOptions{SendInitialEvents: new(true), AllowWatchBookmarks: true, ResourceVersionMatch: metav1.ResourceVersionMatchNotOlderThan}
}

func version(t *testing.T, c coreclient.ConfigMapInterface) string {
	list, err := c.List(t.Context(), metav1.ListOptions{})
	check(t, err)
	return list.ResourceVersion
}

func TestHoldEvents(t *testing.T) {
	inBothEncodings(t, func(t *testing.T, env *apiservertest.Env, config *rest.Config) {
		c := configMaps(config, "default")
		held, other := follow(t, c, ""), follow(t, configMaps(env.RESTConfigForUser("bob", "system:masters"), "default"), "")
		fault := env.HoldEvents(match{Resource: "configmaps", User: "admin"})
		check(t, create(t, c, "a"))
		check(t, c.Delete(t.Context(), "a", metav1.DeleteOptions{}))
		time.Sleep(10 * time.Minute)
		equal(t, "another user's", other(), "ADDED a, DELETED a")
		equal(t, "while held", held(), "")
		fault.Stop()
		equal(t, "once released", held(), "ADDED a, DELETED a")
		equal(t, "fired", fault.Fired(), 1)
	})
}

func TestHoldEventsFromOneObjectOn(t *testing.T) {
	inBothEncodings(t, func(t *testing.T, env *apiservertest.Env, config *rest.Config) {
		c := configMaps(config, "default")
		events := follow(t, configMaps(config, ""), "")
		events()
		fault := env.HoldEvents(match{Namespace: "default", Name: "b"})
		check(t, create(t, c, "bb"))
		check(t, create(t, configMaps(config, "kube-public"), "b"))
		check(t, create(t, c, "b"))
		check(t, create(t, c, "c"))
		equal(t, "while held", events(), "ADDED bb, ADDED b")
		fault.Stop()
		equal(t, "once released", events(), "ADDED b, ADDED c")
	})
}

func TestHoldEventsKnowsALargeObject(t *testing.T) {
	inBothEncodings(t, func(t *testing.T, env *apiservertest.Env, config *rest.Config) {
		c := configMaps(config, "default")
		events, fault := follow(t, c, ""), env.HoldEvents(match{Name: "large"})
		large := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "large"}, BinaryData: map[string][]byte{"a": make([]byte, 200<<10)}}
		_, err := c.Create(t.Context(), large, metav1.CreateOptions{})
		check(t, err)
		equal(t, "while held", events(), "")
		fault.Stop()
		equal(t, "once released", events(), "ADDED large")
	})
}

func TestHoldEventsLetsAnInformerStart(t *testing.T) {
	inBothEncodings(t, func(t *testing.T, env *apiservertest.Env, config *rest.Config) {
		c := configMaps(config, "default")
		check(t, create(t, c, "a"))
		env.HoldEvents(match{}) // it is never stopped, and must not keep the server from closing
		events := followWith(t, c, informerOptions())
		check(t, create(t, c, "b"))
		equal(t, "events", events(), "ADDED a, BOOKMARK")
	})
}

func TestCutWatches(t *testing.T) {
	inBothEncodings(t, func(t *testing.T, env *apiservertest.Env, config *rest.Config) {
		c := configMaps(config, "default")
		from := version(t, c)
		events, other := follow(t, c, from), follow(t, configMaps(config, "kube-public"), "")
		equal(t, "fired", env.CutWatches(match{Namespace: "default"}).Fired(), 1)
		check(t, create(t, c, "a"))
		equal(t, "the cut watch", events(), "end")
		equal(t, "another", other(), "")
		equal(t, "resumed", follow(t, c, from)(), "ADDED a")
	})
}

func TestExpireHistory(t *testing.T) {
	inBothEncodings(t, func(t *testing.T, env *apiservertest.Env, config *rest.Config) {
		c := configMaps(config, "default")
		from := version(t, c)
		events, hold := follow(t, c, from), env.HoldEvents(match{})
		check(t, create(t, c, "a"))
		equal(t, "fired", env.ExpireHistory(match{Resource: "configmaps"}).Fired(), 1)
		hold.Stop()
		equal(t, "the open watch", events(), "410 Expired, end")
		equal(t, "resumed", follow(t, c, from)(), "410 Expired, end")
		equal(t, "after a list", follow(t, c, version(t, c))(), "")
	})
}

func TestExpireHistoryNeedsNoOpenWatch(t *testing.T) {
	for resource, expired := range map[string]bool{"": true, "boats": true, "boats.example.com": true, "pods": false} {
		env := apiservertest.Start(t, apiservertest.Manifests("testdata/config/crd"))
		c := boats(env.RESTConfig(), "v1")
		list, err := c.List(t.Context(), metav1.ListOptions{})
		check(t, err)
		check(t, createBoat(t, env, "a", 1))
		env.ExpireHistory(match{Resource: resource})
		_, err = c.List(t.Context(), metav1.ListOptions{ResourceVersion: list.GetResourceVersion(), ResourceVersionMatch: metav1.ResourceVersionMatchExact})
		equal(t, "expired by "+resource, apierrors.IsResourceExpired(err), expired)
	}
}

func TestReleaseLetsOneEventThrough(t *testing.T) {
	inBothEncodings(t, func(t *testing.T, env *apiservertest.Env, config *rest.Config) {
		c := configMaps(config, "default")
		events, hold := follow(t, c, ""), env.HoldEvents(match{Except: "leases"})
		for _, name := range []string{"a", "b", "c", "d"} {
			check(t, create(t, c, name))
		}
		hold.Release()
		equal(t, "after one release", events(), "ADDED a")
		hold.Release()
		hold.Release()
		equal(t, "after two more", events(), "ADDED b, ADDED c")
	})
}

func TestLagEvents(t *testing.T) {
	inBothEncodings(t, func(t *testing.T, env *apiservertest.Env, config *rest.Config) {
		c := configMaps(config, "default")
		events, lag := follow(t, c, ""), env.LagEvents(match{Resource: "configmaps"}, 3*time.Second)
		var seen []string
		for _, name := range []string{"a", "b", "c", "d", "e"} {
			check(t, create(t, c, name))
			time.Sleep(time.Second)
			seen = append(seen, events())
		}
		equal(t, "second by second", strings.Join(seen, "|"), "||ADDED a|ADDED b|ADDED c")
		lag.Stop()
		equal(t, "once stopped", events(), "ADDED d, ADDED e")
	})
}
