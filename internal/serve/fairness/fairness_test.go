package fairness_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

const (
	schemas    = "/apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/"
	levels     = "/apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations/"
	configMaps = "/api/v1/namespaces/default/configmaps"
	leases     = "/apis/coordination.k8s.io/v1/namespaces/kube-system/leases"
)

// A rig is a server that allows everything, and on which writing a ConfigMap named "slow-..." takes ten seconds.
type rig struct {
	*servertest.Server
	atWork, refused atomic.Int64
}

func start(t *testing.T, limits apiserver.Limits) *rig {
	r, config := &rig{}, apiserver.Config{Limits: limits}
	config.Authorizers = []auth.Authorizer{auth.AuthorizerFunc(func(context.Context, *auth.Request) (auth.Decision, error) {
		return auth.Decision{Verdict: auth.Allow}, nil
	})}
	config.Admission = []admission.Plugin{admission.ValidateFunc(func(ctx context.Context, request *admission.Request) error {
		if strings.HasPrefix(request.Name, "slow-") {
			r.atWork.Add(1)
			defer r.atWork.Add(-1)
			select {
			case <-time.After(10 * time.Second):
			case <-ctx.Done():
			}
		}
		return nil
	})}
	r.Server = servertest.Start(t, config)
	return r
}

// flood starts n slow writes, and returns when each is at work, waits or has been refused.
func (r *rig) flood(user string, n int) {
	c := r.As(user)
	for i := range n {
		go func() {
			if c.Do("POST", configMaps+"?dryRun=All", fmt.Sprintf(`{metadata: {name: slow-%d}}`, i)).Code == 429 {
				r.refused.Add(1)
			}
		}()
	}
	synctest.Wait()
}

func (r *rig) expect(t *testing.T, atWork, refused int64) {
	t.Helper()
	synctest.Wait()
	if r.atWork.Load() != atWork || r.refused.Load() != refused {
		t.Fatalf("%d are at work and %d were refused, want %d and %d", r.atWork.Load(), r.refused.Load(), atWork, refused)
	}
}

func TestStuckWritersDoNotHoldUpLeaderElection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(t, apiserver.Limits{Reads: 40, Writes: 20})
		r.flood("alice", 400)
		r.expect(t, 5+34, 400-39-6*50) // its level's own seats and those that are lent; one hand of full queues
		scraped := r.Want(200, "GET", "/metrics", "").Text
		for _, want := range []string{`nominal_limit_seats{priority_level="global-default"} 5`, `inqueue_requests{priority_level="global-default"} 300`} {
			if !strings.Contains(scraped, want+"\n") {
				t.Errorf("the metrics lack %s", want)
			}
		}
		began, manager := time.Now(), r.As("system:kube-controller-manager")
		manager.Want(201, "POST", leases, `{metadata: {name: leader}}`)
		manager.Want(200, "PATCH", leases+"/leader", `{spec: {holderIdentity: a}}`)
		r.Want(200, "GET", configMaps, "")
		if waited := time.Since(began); waited != 0 {
			t.Errorf("other levels waited for %v", waited)
		}
	})
}

func TestAFloodDoesNotStarveAnotherFlowOfItsLevel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(t, apiserver.Limits{Reads: 5, Writes: 5})
		r.flood("alice", 100)
		began := time.Now()
		r.As("bob").Want(200, "GET", configMaps, "")
		if waited := time.Since(began); waited != 10*time.Second {
			t.Errorf("bob waited for %v, and not just for the first seats to be left", waited)
		}
		seated := r.atWork.Load()
		time.Sleep(5 * time.Second) // a quarter of the timeout has passed
		synctest.Wait()
		if refused := r.refused.Load(); seated == 0 || refused != 100-2*r.atWork.Load() {
			t.Errorf("%d were refused, with %d at work", refused, r.atWork.Load())
		}
	})
}

func TestANegativeLimitFreesThoseRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(t, apiserver.Limits{Reads: 1, Writes: -1})
		r.flood("alice", 20)
		r.expect(t, 20, 0)
	})
}

func TestALevelIsInForceAtOnceAndItsWaitersFollowItsChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(t, apiserver.Limits{})
		level := r.Want(201, "POST", levels, `{metadata: {name: jail}, spec: {type: Limited, limited: {nominalConcurrencyShares: 0,
			borrowingLimitPercent: 0, limitResponse: {type: Queue, queuing: {queues: 1, handSize: 1, queueLengthLimit: 3}}}}}`)
		schema := r.Want(201, "POST", schemas, `{metadata: {name: jail}, spec: {priorityLevelConfiguration: {name: jail}, rules: [{
			subjects: [{kind: User, user: {name: alice}}], resourceRules: [{verbs: ["*"], apiGroups: [""], resources: ["*"], namespaces: [default]}]}]}}`)
		r.flood("alice", 5)
		r.expect(t, 0, 2)
		wantHeaders(t, r.As("alice").Want(429, "GET", configMaps, ""), schema, level)
		r.Want(200, "PATCH", levels+"jail", `{spec: {limited: {nominalConcurrencyShares: 10}}}`)
		r.expect(t, 3, 2)

		r.Want(200, "DELETE", levels+"jail", "")
		wantHeaders(t, r.As("alice").Want(200, "GET", configMaps, ""), r.Want(200, "GET", schemas+"global-default", ""), r.Want(200, "GET", levels+"global-default", ""))
		wantHeaders(t, r.Want(200, "GET", configMaps, ""), r.Want(200, "GET", schemas+"exempt", ""), r.Want(200, "GET", levels+"exempt", ""))
	})
}

func wantHeaders(t *testing.T, reply, schema, level servertest.Answer) {
	t.Helper()
	for header, object := range map[string]servertest.Answer{"X-Kubernetes-PF-FlowSchema-UID": schema, "X-Kubernetes-PF-PriorityLevel-UID": level} {
		if got, want := reply.Header.Get(header), jsonx.String(object.Object(), "metadata", "uid"); got != want {
			t.Errorf("%s is %q, want %q", header, got, want)
		}
	}
}

func TestRequestsAreServedWhileEveryDefaultIsDeleted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := start(t, apiserver.Limits{Reads: 1, Writes: 1})
		r.Want(200, "DELETE", schemas, "")
		r.Want(200, "DELETE", levels, "")
		r.flood("alice", 5)
		r.expect(t, 2, 3)
		time.Sleep(61 * time.Second)
		r.Want(200, "GET", schemas+"exempt", "")
		r.Want(200, "GET", levels+"workload-low", "")
	})
}

func TestDefaultsAreRestoredUnlessAUserControlsThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const annotation = "apf.kubernetes.io/autoupdate-spec"
		r := start(t, apiserver.Limits{})
		r.Want(201, "POST", schemas, `{metadata: {name: old, annotations: {`+annotation+`: "true"}}, spec: {priorityLevelConfiguration: {name: a}}}`)
		cases := []struct{ name, annotated, part, wantAnnotation, wantPercent string }{
			{"system", `"true"`, "limited", "true", "33"},
			{"node-high", `"false"`, "limited", "false", "7"},
			{"workload-low", "null", "limited", "false", "7"},
			{"exempt", `"false"`, "exempt", "true", "7"},
		}
		for _, tc := range cases {
			r.Want(200, "PATCH", levels+tc.name, fmt.Sprintf(`{metadata: {annotations: {%s: %s}}, spec: {%s: {lendablePercent: 7}}}`, annotation, tc.annotated, tc.part))
		}
		time.Sleep(61 * time.Second)
		r.Want(404, "GET", schemas+"old", "")
		for _, tc := range cases {
			o := r.Want(200, "GET", levels+tc.name, "").Object()
			annotated, percent := jsonx.String(o, "metadata", "annotations", annotation), fmt.Sprint(jsonx.Get(o, "spec", tc.part, "lendablePercent"))
			if annotated != tc.wantAnnotation || percent != tc.wantPercent {
				t.Errorf("%s has the annotation %q and lends %s%%, want %q and %s%%", tc.name, annotated, percent, tc.wantAnnotation, tc.wantPercent)
			}
		}
	})
}
