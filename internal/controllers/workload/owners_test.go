package workload_test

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
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
	"github.com/coracle-k8s/coracle/storage"
)

// These tests are of what all owners of Pods must do. How each kind behaves is in the scenarios of test/cluster.

const (
	apps  = "/apis/apps/v1/namespaces/default/"
	batch = "/apis/batch/v1/namespaces/default/"
)

// settle is longer than any pause between two attempts.
const settle = time.Minute

// owner returns a workload with more of its spec, and more of its Pods' spec.
func owner(name, spec, podSpec string) string {
	return fmt.Sprintf(`{metadata: {name: %s}, spec: {selector: {matchLabels: {app: %[1]s}},
		template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: c, image: one}], %[3]s}}, %[2]s}}`, name, spec, podSpec)
}

const secondTemplate = `{spec: {template: {spec: {containers: [{name: c, image: two}]}}}}`

// wantPods wants so many Pods, all running an image.
func wantPods(t *testing.T, c *clustertest.Cluster, count int, image string) {
	t.Helper()
	pods := c.Items(clustertest.Pods)
	if len(pods) != count {
		t.Errorf("there are %d Pods, want %d", len(pods), count)
	}
	for _, pod := range pods {
		if got := fmt.Sprint(jsonx.Maps(pod, "spec", "containers")[0]["image"], " ", jsonx.Get(pod, "status", "phase")); got != image+" Running" {
			t.Fatalf("a Pod has %s, want %s Running", got, image)
		}
	}
}

// rollouts each come to six Pods on six nodes.
var rollouts = []struct{ name, resource, spec string }{
	{"rolling Deployment", "deployments", "replicas: 6"},
	{"recreated Deployment", "deployments", "replicas: 6, strategy: {type: Recreate}"},
	{"StatefulSet", "statefulsets", "replicas: 6"},
	{"DaemonSet", "daemonsets", ""},
	{"surging DaemonSet", "daemonsets", "updateStrategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}"},
}

func TestTwoReplicasMakeEachPodOnce(t *testing.T) {
	for _, tc := range rollouts {
		t.Run(tc.name, func(t *testing.T) {
			for _, lag := range []time.Duration{time.Millisecond, 3 * time.Millisecond} {
				synctest.Test(t, func(t *testing.T) {
					h := newHub()
					a := clustertest.Start(t, 6, apiserver.Config{Storage: h.link(time.Millisecond)})
					b := clustertest.Start(t, 6, apiserver.Config{Storage: h.link(lag)})
					a.Want(201, "POST", apps+tc.resource, owner("web", tc.spec, ""))
					a.Sleep(settle)
					b.Want(200, "PATCH", apps+tc.resource+"/web", secondTemplate)
					a.Sleep(settle)
					wantPods(t, a, 6, "two")
					if pods, templates := h.made(workload.Pods), h.made(workload.ReplicaSets)+h.made(workload.ControllerRevisions); pods != 12 || templates != 2 {
						t.Errorf("%d Pods were made of %d templates, want 12 of 2", pods, templates)
					}
				})
			}
		})
	}
}

func TestTwoReplicasRunAJobOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHub()
		a := clustertest.Start(t, 1, apiserver.Config{Storage: h.link(time.Millisecond)})
		clustertest.Start(t, 1, apiserver.Config{Storage: h.link(2 * time.Millisecond)})
		a.Want(201, "POST", batch+"jobs", owner("once", "manualSelector: true, parallelism: 3, completions: 9", "restartPolicy: Never"))
		a.Sleep(settle)
		if job, made := a.Want(200, "GET", batch+"jobs/once", "").Text, h.made(workload.Pods); made != 9 || !strings.Contains(job, `"succeeded":9`) {
			t.Errorf("%d Pods were made, want 9, for %s", made, job)
		}
	})
}

func TestTwoReplicasDeleteOnlyTheSurplus(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHub()
		a := clustertest.Start(t, 3, apiserver.Config{Storage: h.link(time.Millisecond)})
		clustertest.Start(t, 3, apiserver.Config{Storage: h.link(2 * time.Millisecond)})
		a.Want(201, "POST", apps+"deployments", owner("web", "replicas: 40", ""))
		a.Sleep(settle)
		a.Want(200, "PATCH", apps+"deployments/web", `{spec: {replicas: 15}}`)
		a.Sleep(settle)
		wantPods(t, a, 15, "one")
		if made := h.made(workload.Pods); made != 40 {
			t.Errorf("%d Pods were made, want 40", made)
		}
	})
}

func TestRestartsLoseAndDoubleNothing(t *testing.T) {
	for _, tc := range rollouts {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				h := newHub()
				start := func() *clustertest.Cluster {
					return clustertest.Start(t, 6, apiserver.Config{Storage: h.link(time.Millisecond)})
				}
				c := start()
				c.Want(201, "POST", apps+tc.resource, owner("web", tc.spec, ""))
				c.Sleep(settle)
				c.Want(200, "PATCH", apps+tc.resource+"/web", secondTemplate)
				restarts := 0
				for ; h.made(workload.Pods) < 12 && restarts < 100; restarts++ {
					if err := c.Close(); err != nil {
						t.Fatal(err)
					}
					c = start()
					time.Sleep(time.Duration(1+restarts%4) * time.Millisecond)
				}
				c.Sleep(settle)
				wantPods(t, c, 6, "two")
				if made := h.made(workload.Pods); made != 12 || restarts < 2 {
					t.Errorf("%d Pods were made over %d restarts, want 12 over several", made, restarts)
				}
			})
		})
	}
}

// A crowdedDisk notes whether the creations of two Pods have waited for it together.
type crowdedDisk struct {
	storage.Backend
	waiting atomic.Int32
	shared  atomic.Bool
}

func (d *crowdedDisk) Commit(ctx context.Context, w storage.Write) (int64, error) {
	if w.Key.Resource == workload.Pods && w.Revision == 0 {
		if d.waiting.Add(1) > 1 {
			d.shared.Store(true)
		}
		defer d.waiting.Add(-1)
		time.Sleep(time.Millisecond)
	}
	return d.Backend.Commit(ctx, w)
}

func TestCreationsShareCommitsOnExclusiveStorage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := &crowdedDisk{Backend: storage.NewMemory()}
		c := clustertest.Start(t, 1, apiserver.Config{Storage: disk})
		c.Want(201, "POST", apps+"replicasets", owner("web", "replicas: 7", ""))
		c.Sleep(settle)
		wantPods(t, c, 7, "one")
		if !disk.shared.Load() {
			t.Error("the Pods were committed one after another")
		}
	})
}

func TestAHugeOwnerStopsGrowing(t *testing.T) {
	const nowhere = "nodeSelector: {no-such: node}"
	for path, body := range map[string]string{
		apps + "deployments":  owner("huge", "replicas: 1000000000", nowhere),
		apps + "statefulsets": owner("huge", "replicas: 1000000000, podManagementPolicy: Parallel", nowhere),
		batch + "jobs":        owner("huge", "manualSelector: true, parallelism: 1000000000", nowhere+", restartPolicy: Never"),
	} {
		t.Run(path[strings.LastIndex(path, "/")+1:], func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var made atomic.Int32
				count := admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
					if r.Resource.Resource == workload.Pods && r.Operation == admission.Create && r.Subresource == "" {
						made.Add(1)
					}
					return nil
				})
				c := clustertest.Start(t, 1, apiserver.Config{Admission: []admission.Plugin{count}})
				c.Want(201, "POST", path, body)
				c.Want(201, "POST", apps+"deployments", owner("small", "replicas: 2", ""))
				c.Sleep(settle)
				if got := made.Load() - 2; got < workload.MaxUnstarted || got >= workload.MaxUnstarted+workload.Burst {
					t.Errorf("%d Pods were made, want %d and less than a burst more", got, workload.MaxUnstarted)
				}
				if small := c.Want(200, "GET", apps+"deployments/small", ""); !strings.Contains(small.Text, `"availableReplicas":2`) {
					t.Errorf("another Deployment is not available: %s", small.Text)
				}
				if len(c.Items(clustertest.Default+"events?fieldSelector=reason="+workload.TooManyPods)) == 0 {
					t.Error("no Event says why the owner has stopped")
				}
			})
		})
	}
}

func TestCollisionsEndIfAWebhookChangesEveryTemplate(t *testing.T) {
	meddle := admission.MutateFunc(func(_ context.Context, r *admission.Request) error {
		if r.Operation == admission.Create && r.Resource.Resource == "replicasets" {
			jsonx.Set(r.Object, "changed", "spec", "template", "spec", "hostname")
		}
		if r.Operation == admission.Create && r.Resource.Resource == "controllerrevisions" {
			jsonx.Set(r.Object, "changed", "data", "spec", "template", "spec", "hostname")
		}
		return nil
	})
	for resource, children := range map[string]string{"deployments": "replicasets", "statefulsets": "controllerrevisions"} {
		synctest.Test(t, func(t *testing.T) {
			c := clustertest.Start(t, 1, apiserver.Config{Admission: []admission.Plugin{meddle}})
			c.Want(201, "POST", apps+resource, owner("web", "replicas: 0", ""))
			c.Sleep(settle)
			collisions, _ := jsonx.Int(c.Want(200, "GET", apps+resource+"/web", "").Object(), "status", "collisionCount")
			if made := len(c.Items(apps + children)); collisions != workload.MaxCollisions || made > workload.MaxCollisions+1 {
				t.Errorf("there are %d %s after %d collisions", made, children, collisions)
			}
			c.WantEvent("web", workload.ErrCollisions.Error())
		})
	}
}

func TestFailedDaemonPodsAreReplacedEverMoreSlowly(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		c.Want(201, "POST", apps+"daemonsets", strings.Replace(owner("agent", "", ""), "{labels:", "{annotations: {coracle.test/pod: manual}, labels:", 1))
		name := func() string {
			synctest.Wait()
			return jsonx.String(c.Items(clustertest.Pods)[0], "metadata", "name")
		}
		for _, pause := range []time.Duration{0, time.Second, 2 * time.Second, 4 * time.Second} {
			failed := name()
			c.Want(200, "PATCH", clustertest.Pods+failed+"/status", `{status: {phase: Failed}}`)
			if pause > 0 {
				time.Sleep(pause - time.Millisecond)
				if name() != failed {
					t.Fatalf("a Pod was replaced before %v had passed", pause)
				}
				time.Sleep(time.Millisecond)
			}
			if name() == failed {
				t.Fatalf("a Pod was not replaced after %v", pause)
			}
		}
	})
}

func TestASettledOwnerWritesNothing(t *testing.T) {
	clustertest.Run(t, 2, func(t *testing.T, c *clustertest.Cluster) {
		for i, tc := range rollouts {
			c.Want(201, "POST", apps+tc.resource, owner(fmt.Sprint("web", i), tc.spec, ""))
		}
		synctest.Wait()
		before := c.Revision()
		c.Sleep(30 * time.Minute)
		if after := c.Revision(); after != before {
			t.Errorf("the revision went from %s to %s", before, after)
		}
	})
}
