package namespace_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

var shop = admission.Ref{Resource: "namespaces", Name: "shop"}

func inShop(resource, name string) admission.Ref {
	return admission.Ref{Resource: resource, Namespace: "shop", Name: name}
}

// latest returns an object once the controllers are idle, or nil.
func latest(t *testing.T, s *servertest.Direct, ref admission.Ref) map[string]any {
	t.Helper()
	synctest.Wait()
	object, err := s.Client.Get(t.Context(), ref)
	if err != nil && !apierrors.IsNotFound(err) {
		t.Fatal(err)
	}
	return object
}

func remove(t *testing.T, s *servertest.Direct, ref admission.Ref) {
	t.Helper()
	if err := s.Client.Delete(t.Context(), ref, metav1.DeleteOptions{}); err != nil {
		t.Fatal(err)
	}
}

func trueConditions(namespace map[string]any) (messages []string) {
	for _, c := range jsonx.Maps(namespace, "status", "conditions") {
		if c["status"] == "True" {
			messages = append(messages, jsonx.String(c, "message"))
		}
	}
	return messages
}

func TestANamespaceSaysWhatKeepsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var relented atomic.Bool
		s := servertest.StartDirect(t, apiserver.Config{Admission: []admission.Plugin{admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
			if r.Operation == admission.Delete && r.Name == "guarded" && !relented.Load() {
				return errors.New("not yet")
			}
			return nil
		})}})
		s.Create(shop, `{}`)
		s.Create(inShop("secrets", "guarded"), `{}`)
		s.Create(inShop("configmaps", "held"), `{metadata: {finalizers: [example.com/hold]}}`)
		remove(t, s, shop)
		want := `Failed to delete all resource types, 1 remaining: secrets "guarded" is forbidden: not yet
Some resources are remaining: configmaps. has 1 resource instances, secrets. has 1 resource instances
Some content in the namespace has finalizers remaining: example.com/hold in 1 resource instances`
		if got := strings.Join(trueConditions(latest(t, s, shop)), "\n"); got != want {
			t.Errorf("the conditions are\n%s\nwant\n%s", got, want)
		}

		relented.Store(true)
		time.Sleep(time.Minute)
		if got := trueConditions(latest(t, s, shop)); len(got) != 2 {
			t.Errorf("once the plugin has relented, the conditions are %q, want those of the finalizer", got)
		}
		s.Edit(inShop("configmaps", "held"), func(o map[string]any) { jsonx.Delete(o, "metadata", "finalizers") })
		if latest(t, s, shop) != nil {
			t.Error("the namespace has outlived its content")
		}
	})
}

func TestADeadWebhookIsAskedAboutOneObject(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var revived, askedAgain atomic.Bool
		s := servertest.StartDirect(t, apiserver.Config{Admission: []admission.Plugin{admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
			if r.Operation != admission.Delete || r.Resource.Resource != "configmaps" || revived.Load() {
				return nil
			}
			if r.Name != "o0" {
				askedAgain.Store(true)
			}
			return apierrors.NewInternalError(errors.New("failed calling webhook"))
		})}})
		s.Create(shop, `{}`)
		for i := range 20 {
			s.Create(inShop("configmaps", fmt.Sprint("o", i)), `{}`)
			s.Create(inShop("secrets", fmt.Sprint("o", i)), `{}`)
		}
		remove(t, s, shop)
		time.Sleep(time.Second)
		if left := len(s.List(inShop("secrets", ""))); askedAgain.Load() || left > 0 {
			t.Errorf("%d Secrets are left, and whether the webhook was asked about other objects is %v", left, askedAgain.Load())
		}
		revived.Store(true)
		time.Sleep(time.Minute)
		if latest(t, s, shop) != nil {
			t.Error("the namespace stays although the webhook is back")
		}
	})
}

func TestNothingOutlivesItsNamespace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.StartDirect(t, apiserver.Config{})
		s.Create(shop, `{}`)
		for writer := range 8 {
			go func() {
				for i, err := 0, error(nil); err == nil; i++ {
					_, err = s.Client.Create(t.Context(), inShop("configmaps", ""), map[string]any{"metadata": map[string]any{"name": fmt.Sprint(writer, "-", i)}})
				}
			}()
		}
		s.Create(inShop("configmaps", "first"), `{}`)
		remove(t, s, shop)
		if latest(t, s, shop) != nil || len(s.List(inShop("configmaps", ""))) > 0 {
			t.Error("the namespace or some of its content is left")
		}
	})
}

func TestAControllerOutlivesAPanickingPlugin(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		s := servertest.StartDirect(t, apiserver.Config{Admission: []admission.Plugin{admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
			if r.Namespace == "shop" && r.Resource.Resource == "serviceaccounts" && calls.Add(1) == 1 {
				panic("a bug")
			}
			return nil
		})}})
		s.Create(shop, `{}`)
		time.Sleep(time.Second)
		if latest(t, s, inShop("serviceaccounts", "default")) == nil {
			t.Error("the account was not made at the second try")
		}
	})
}

func TestControllersCanBeSwitchedOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.StartDirect(t, apiserver.Config{Controllers: []string{"-namespace", "-serviceaccount"}})
		s.Create(shop, `{}`)
		if latest(t, s, inShop("serviceaccounts", "default")) != nil {
			t.Error("there is a default account")
		}
		remove(t, s, shop)
		if latest(t, s, shop) == nil {
			t.Error("the namespace is gone")
		}
	})
}

func TestPluginsForAMissingNamespace(t *testing.T) {
	for _, tc := range []struct {
		enable, disable []string
		stored, made    bool
	}{
		{},
		{disable: []string{"NamespaceLifecycle"}, stored: true},
		{disable: []string{"NamespaceLifecycle"}, enable: []string{"NamespaceExists"}},
		{enable: []string{"NamespaceAutoProvision"}, stored: true, made: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := servertest.StartDirect(t, apiserver.Config{EnablePlugins: tc.enable, DisablePlugins: tc.disable})
			_, err := s.Client.Create(t.Context(), inShop("configmaps", ""), map[string]any{"metadata": map[string]any{"name": "c"}})
			if made := latest(t, s, shop) != nil; apierrors.IsNotFound(err) == tc.stored || made != tc.made {
				t.Errorf("%+v: the error is %v, and whether the namespace was made %v", tc, err, made)
			}
		})
	}
}
