package apiservertest_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

type host = apiservertest.Host

// idle returns a program that does nothing after it has set itself up.
func idle(name string, setUp func(context.Context, host)) apiservertest.Program {
	return apiservertest.Program{Name: name, Main: func(ctx context.Context, h host) error {
		setUp(ctx, h)
		h.Ready()
		<-ctx.Done()
		return nil
	}}
}

func TestAKilledProgramWritesNothing(t *testing.T) {
	test := func(t *testing.T) {
		env := apiservertest.Start(t)
		var hosts []host
		p := env.Run(idle("writer", func(_ context.Context, h host) { hosts = append(hosts, h) }))
		first := configMaps(hosts[0].Config, "default")
		check(t, create(t, first, "a"))

		delay, done := env.Delay(match{Name: "slow"}, time.Hour), make(chan error)
		go func() { done <- create(t, first, "slow") }()
		check(t, wait.PollUntilContextCancel(t.Context(), time.Millisecond, true, func(context.Context) (bool, error) { return delay.Fired() == 1, nil }))
		p.Kill()
		delay.Stop()
		equal(t, "the write under way fails", <-done != nil, true)

		p.Restart()
		equal(t, "the dead start's write fails", create(t, first, "b") != nil, true)
		borrowed := env.RESTConfig()
		borrowed.BearerToken = hosts[0].Config.BearerToken
		equal(t, "and so does its token", create(t, configMaps(borrowed, "default"), "c") != nil, true)
		check(t, create(t, configMaps(hosts[1].Config, "default"), "d"))
		equal(t, "ConfigMaps", names(t, configMaps(env.RESTConfig(), "default")), "a d")
		contains(t, env.History().String(), "writer: create configmaps default/a", "writer: killed")
	}
	t.Run("in real time", test)
	t.Run("in a bubble", func(t *testing.T) { synctest.Test(t, test) })
}

func TestAProgramHasItsUsersRights(t *testing.T) {
	env := apiservertest.Start(t)
	var err error
	p := idle("operator", func(_ context.Context, h host) { err = create(t, configMaps(h.Config, "default"), "a") })
	p.User = apiservertest.ServiceAccount("shop", "manager")
	env.Run(p)
	equal(t, "forbidden", apierrors.IsForbidden(err), true)
	contains(t, err.Error(), "system:serviceaccount:shop:manager")
}

const guardWebhook = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
- name: guard.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {service: {namespace: shop, name: webhooks, path: /guard}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
`

// guard refuses a ConfigMap named "bad".
func guard(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		panic(err)
	}
	review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: review.Request.Name != "bad"}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(review)
}

func guardManifests(t *testing.T) apiservertest.Option {
	return apiservertest.Manifests(folder(t, "kustomization.yaml", "resources: [guard.yaml]", "guard.yaml", guardWebhook))
}

func TestWebhooksLiveAndDieWithTheirProgram(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env := apiservertest.Start(t, guardManifests(t))
		c := configMaps(env.RESTConfig(), "default")
		env.Run(idle("other", func(context.Context, host) {}))
		check(t, create(t, c, "unguarded"))

		p := env.Run(idle("guard", func(_ context.Context, h host) { h.Webhooks.HandleFunc("/guard", guard) }))
		contains(t, create(t, c, "bad").Error(), "denied the request")
		p.Kill()
		contains(t, create(t, c, "a").Error(), `the program "guard" is not running`)
		p.Restart()
		check(t, create(t, c, "a"))
	})
}

func TestFaultsReachWebhooks(t *testing.T) {
	for _, inProgram := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			options := []apiservertest.Option{guardManifests(t)}
			if !inProgram {
				options = append(options, apiservertest.Webhooks(http.HandlerFunc(guard)))
			}
			env := apiservertest.Start(t, options...)
			if inProgram {
				env.Run(idle("guard", func(_ context.Context, h host) { h.Webhooks.HandleFunc("/guard", guard) }))
			}
			c := configMaps(env.RESTConfig(), "default")
			other := env.Fail(match{Webhook: "/other"}, errors.New("other"))
			env.Fail(match{Webhook: "/guard", Times: 1}, errors.New("broken"))
			contains(t, create(t, c, "a").Error(), "failed calling webhook", "broken")
			check(t, create(t, c, "a"))
			env.Delay(match{Webhook: "*"}, time.Hour)
			contains(t, create(t, c, "b").Error(), "failed calling webhook", "deadline exceeded")
			equal(t, "another path's fault", other.Fired(), 0)
		})
	}
}

func TestAProgramFailsItsTest(t *testing.T) {
	later := func(work func(ctx context.Context)) apiservertest.Program {
		return idle("p", func(ctx context.Context, h host) {
			h.Logger.Info("about to fail")
			time.AfterFunc(time.Second, func() { work(ctx) })
		})
	}
	withMain := func(main func(context.Context, host) error) apiservertest.Program {
		return apiservertest.Program{Name: "p", Main: main}
	}
	for want, program := range map[string]apiservertest.Program{
		"needs a Name and a Main": {Name: "p"},
		`"p" has ended: no cache`: withMain(func(context.Context, host) error { return errors.New("no cache") }),
		"must not return before":  withMain(func(context.Context, host) error { return nil }),
		"has not called Ready":    withMain(func(ctx context.Context, _ host) error { <-ctx.Done(); return nil }),
		"has panicked: in Main":   withMain(func(context.Context, host) error { panic("in Main") }),
		"has panicked: with a context": later(func(ctx context.Context) {
			wait.UntilWithContext(ctx, func(context.Context) { panic("with a context") }, time.Second)
		}),
		"has panicked: without one": later(func(ctx context.Context) { wait.Until(func() { panic("without one") }, time.Second, ctx.Done()) }),
		`msg="about to fail"`:       later(func(ctx context.Context) { wait.Until(func() { panic("") }, time.Second, ctx.Done()) }),
	} {
		synctest.Test(t, func(t *testing.T) {
			contains(t, try(t, func(t testing.TB) {
				apiservertest.Start(t).Run(program)
				time.Sleep(time.Minute)
			}), want)
		})
	}
}

func TestAProgramThatAFaultEndsIsStartedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		env := apiservertest.Start(t)
		env.Fail(match{Verb: "list", Times: 2}, errors.New("broken"))
		var starts atomic.Int32
		env.Run(apiservertest.Program{Name: "p", Main: func(ctx context.Context, h host) error {
			starts.Add(1)
			if _, err := configMaps(h.Config, "default").List(ctx, metav1.ListOptions{}); err != nil {
				return err
			}
			h.Ready()
			<-ctx.Done()
			return nil
		}})
		equal(t, "starts", starts.Load(), 3)
	})
}

func TestAForkIsNotOlderThanItsObjects(t *testing.T) {
	created := func(t *testing.T, env *apiservertest.Env, name string) time.Time {
		c := configMaps(env.RESTConfig(), "default")
		check(t, create(t, c, name))
		made, err := c.Get(t.Context(), name, metav1.GetOptions{})
		check(t, err)
		return made.CreationTimestamp.Time
	}
	env := apiservertest.Start(t)
	first, snapshot := created(t, env, "a"), env.Snapshot()
	synctest.Test(t, func(t *testing.T) {
		env := apiservertest.Start(t, apiservertest.From(snapshot))
		equal(t, "the bubble's clock is behind", time.Now().Before(first), false)
		time.Sleep(24 * time.Hour)
		first, snapshot = created(t, env, "b"), env.Snapshot()
	})
	equal(t, "a fork in real time is behind", created(t, apiservertest.Start(t, apiservertest.From(snapshot)), "c").Before(first), false)
}

// A panickingTest is like Ginkgo's, which panics once it has noted a failure.
type panickingTest struct{ testing.TB }

func (t panickingTest) Errorf(format string, args ...any) {
	t.TB.Errorf(format, args...)
	panic("a failure")
}

func TestAProgramsFailureDoesNotEndAGinkgoSuite(t *testing.T) {
	contains(t, try(t, func(t testing.TB) {
		apiservertest.Start(panickingTest{t}).Run(apiservertest.Program{Name: "p", Main: func(context.Context, host) error { return errors.New("no luck") }})
	}), "has ended: no luck")
}
