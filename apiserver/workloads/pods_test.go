package workloads_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

const containers = `containers: [{name: a, image: i}]`

func TestEvictionsStayWithinTheBudget(t *testing.T) {
	c := start(t, apiserver.Config{}, workloads.Options{})
	const budgets = "/apis/policy/v1/namespaces/default/poddisruptionbudgets"
	c.want(201, "POST", budgets, `{metadata: {name: b}, spec: {selector: {}}}`)
	c.want(200, "PATCH", budgets+"/b/status", `{status: {observedGeneration: 1, disruptionsAllowed: 3}}`)
	for i := range 12 {
		c.want(201, "POST", core+"pods", fmt.Sprintf(`{metadata: {name: p%d}, spec: {%s}}`, i, containers))
		c.want(200, "PATCH", fmt.Sprintf("%spods/p%d/status", core, i), `{status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}`)
	}
	var wg sync.WaitGroup
	for i := range 12 {
		wg.Go(func() {
			body := fmt.Sprintf(`{apiVersion: policy/v1, kind: Eviction, metadata: {name: p%d}}`, i)
			if code, answer := c.do("POST", fmt.Sprintf("%spods/p%d/eviction", core, i), body); code != 201 && code != 429 {
				t.Errorf("eviction: %d %s", code, answer.At("message"))
			}
		})
	}
	wg.Wait()
	if left := c.want(200, "GET", core+"pods", "").At("items").Len(); left != 9 {
		t.Errorf("%d pods are left, want 9", left)
	}
}

func TestOneBindingWinsUnseenByPodPlugins(t *testing.T) {
	var updates, bound atomic.Int32
	count := admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
		if r.Resource.Resource == "pods" && r.Operation == admission.Update {
			updates.Add(1)
		}
		return nil
	})
	c := start(t, apiserver.Config{Admission: []admission.Plugin{count}}, workloads.Options{})
	c.want(201, "POST", core+"pods", `{metadata: {name: p}, spec: {`+containers+`}}`)
	var wg sync.WaitGroup
	for i := range 10 {
		wg.Go(func() {
			if code, _ := c.do("POST", core+"pods/p/binding", fmt.Sprintf(`{metadata: {name: p}, target: {name: n%d}}`, i)); code == 201 {
				bound.Add(1)
			}
		})
	}
	wg.Wait()
	if bound.Load() != 1 || updates.Load() != 0 {
		t.Errorf("%d bindings won and plugins saw %d updates, want 1 and 0", bound.Load(), updates.Load())
	}
}

func TestNoContainerRuns(t *testing.T) {
	c := start(t, apiserver.Config{}, workloads.Options{})
	c.want(201, "POST", core+"pods", `{metadata: {name: p}, spec: {nodeName: a, `+containers+`}}`)
	c.want(200, "PUT", core+"pods/p/status", `{metadata: {name: p}, status: {podIP: 192.0.2.1}}`)
	for _, path := range []string{"pods/p/exec", "pods/p/attach", "pods/p/log", "pods/p/portforward", "pods/p/proxy", "services/kubernetes/proxy/healthz"} {
		if code, answer := c.do("GET", core+path, ""); code < 400 || !strings.Contains(answer.At("message").Str(), "no container runs") {
			t.Errorf("GET %s: %d %s", path, code, answer.At("message"))
		}
	}
}

func TestPrivileged(t *testing.T) {
	const pod = `{metadata: {name: p}, spec: {containers: [{name: a, image: i, securityContext: {privileged: true}}]}}`
	start(t, apiserver.Config{}, workloads.Options{}).want(201, "POST", core+"pods", pod)
	start(t, apiserver.Config{}, workloads.Options{RefusePrivileged: true}).want(422, "POST", core+"pods", pod)
}

func TestAForcedDeletionSucceedsIfAnotherFinishesIt(t *testing.T) {
	for name, meanwhile := range map[string]func(context.Context, admission.Client, admission.Ref) error{
		"removes": func(ctx context.Context, c admission.Client, pod admission.Ref) error {
			return c.Delete(ctx, pod, metav1.DeleteOptions{})
		},
		"changes": func(ctx context.Context, c admission.Client, pod admission.Ref) error {
			_, err := c.Update(ctx, pod, func(object map[string]any) error {
				jsonx.Set(object, "b", "metadata", "labels", "a")
				return nil
			})
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			var acted atomic.Bool
			betweenMarkAndRemoval := admission.ValidateFunc(func(ctx context.Context, r *admission.Request) error {
				if r.Operation != admission.Delete || jsonx.Get(r.OldObject, "metadata", "deletionTimestamp") == nil || acted.Swap(true) {
					return nil
				}
				return meanwhile(ctx, r.Client, admission.Ref{Resource: "pods", Namespace: "default", Name: "p"})
			})
			c := start(t, apiserver.Config{Admission: []admission.Plugin{betweenMarkAndRemoval}}, workloads.Options{})
			c.want(201, "POST", core+"pods", `{metadata: {name: p}, spec: {nodeName: a, `+containers+`}}`)
			c.want(200, "DELETE", core+"pods/p?gracePeriodSeconds=0", "")
			c.want(404, "GET", core+"pods/p", "")
			if !acted.Load() {
				t.Error("nothing came between the marking and the removal")
			}
		})
	}
}
