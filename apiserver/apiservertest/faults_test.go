package apiservertest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

type match = apiservertest.Match

func TestMatch(t *testing.T) {
	inBothEncodings(t, func(t *testing.T, _ *apiservertest.Env, encoding *rest.Config) {
		for _, tc := range []struct {
			match match
			want  string // the requests that fail
		}{
			{match{}, "a b c list boat status"},
			{match{Verb: "create"}, "a b c"},
			{match{Verb: "write"}, "a b c"},
			{match{Verb: "write", Resource: "boats/status"}, ""},
			{match{Except: "leases, boats"}, "a b c list"},
			{match{Webhook: "*"}, ""},
			{match{Resource: "configmaps"}, "a b c list"},
			{match{Resource: "boats"}, "boat"},
			{match{Resource: "boats.example.com"}, "boat"},
			{match{Resource: "deployments.apps"}, ""},
			{match{Resource: "boats/status"}, "status"},
			{match{Name: "b"}, "b"},
			{match{Name: "sample"}, "boat status"},
			{match{Namespace: "kube-system"}, "c"},
			{match{User: "bob"}, "list"},
			{match{Nth: 2}, "b"},
			{match{Times: 2}, "a b"},
			{match{Nth: 3, Times: 2}, "c list"},
			{match{Resource: "configmaps", Namespace: "default", Nth: 3}, "list"},
		} {
			env := apiservertest.Start(t, apiservertest.Manifests("testdata/config/crd", "testdata/config/samples"))
			admin, bob := env.RESTConfig(), env.RESTConfigForUser("bob", "system:masters")
			admin.ContentConfig, bob.ContentConfig = encoding.ContentConfig, encoding.ContentConfig
			fault := env.Fail(tc.match, errors.New("injected"))
			var failed []string
			note := func(name string, err error) {
				if err != nil {
					contains(t, err.Error(), "injected")
					failed = append(failed, name)
				}
			}
			note("a", create(t, configMaps(admin, "default"), "a"))
			note("b", create(t, configMaps(admin, "default"), "b"))
			note("c", create(t, configMaps(admin, "kube-system"), "c"))
			_, err := configMaps(bob, "default").List(t.Context(), metav1.ListOptions{})
			note("list", err)
			_, err = boats(admin, "v1").Get(t.Context(), "sample", metav1.GetOptions{})
			note("boat", err)
			_, err = boats(admin, "v1").Get(t.Context(), "sample", metav1.GetOptions{}, "status")
			note("status", err)
			equal(t, "discovery works", exists(t, env, "/apis"), true)
			equal(t, fmt.Sprintf("%+v", tc.match), strings.Join(failed, " "), tc.want)
			equal(t, "fired", fault.Fired(), len(failed))
		}
	})
}

func TestFail(t *testing.T) {
	inBothEncodings(t, func(t *testing.T, env *apiservertest.Env, config *rest.Config) {
		c := configMaps(config, "default")
		env.Fail(match{Times: 1}, apierrors.NewConflict(schema.GroupResource{Resource: "configmaps"}, "a", errors.New("stale")))
		plain := env.Fail(match{Verb: "create"}, errors.New("broken"))
		equal(t, "the older fault is first", apierrors.IsConflict(create(t, c, "a")), true)
		equal(t, "a plain error is a 500", apierrors.IsInternalError(create(t, c, "a")), true)
		equal(t, "ConfigMaps", names(t, c), "")
		plain.Stop()
		plain.Stop()

		busy, began := env.Fail(match{Times: 2}, apierrors.NewTooManyRequests("busy", 7)), time.Now()
		check(t, create(t, c, "a"))
		equal(t, "the client's wait", time.Since(began), 14*time.Second)
		equal(t, "fired", busy.Fired(), 2)
	})
}

func TestFailAfterCommit(t *testing.T) {
	inBothEncodings(t, func(t *testing.T, env *apiservertest.Env, config *rest.Config) {
		c := configMaps(config, "default")
		fault := env.FailAfterCommit(match{Times: 1}, apierrors.NewTimeoutError("lost", 0))
		events := follow(t, c, "")
		equal(t, "a timeout", apierrors.IsTimeout(create(t, c, "a")), true)
		equal(t, "ConfigMaps", names(t, c), "a")
		equal(t, "events", events(), "ADDED a")
		equal(t, "fired", fault.Fired(), 1)
	})
}

func TestDelay(t *testing.T) {
	inBothEncodings(t, func(t *testing.T, env *apiservertest.Env, config *rest.Config) {
		c, began := configMaps(config, "default"), time.Now()
		env.Delay(match{Name: "a"}, 20*time.Second)
		check(t, create(t, c, "a"))
		equal(t, "the delay", time.Since(began), 20*time.Second)

		long := env.Delay(match{Verb: "create"}, time.Hour)
		equal(t, "a timeout", apierrors.IsTimeout(create(t, c, "b")), true)
		done := make(chan error)
		go func() { done <- create(t, c, "c") }()
		synctest.Wait()
		equal(t, "ConfigMaps while it waits", names(t, c), "a")
		long.Stop()
		check(t, <-done)
		equal(t, "ConfigMaps", names(t, c), "a c")
		equal(t, "all the time", time.Since(began), 80*time.Second)
	})
}
