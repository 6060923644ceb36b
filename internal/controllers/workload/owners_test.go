package workload_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/cluster"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
	"github.com/coracle-k8s/coracle/storage"
)

// These tests are of what all owners of Pods must do. How each kind behaves is in the scenarios of test/cluster.

const (
	core  = "/api/v1/namespaces/default/"
	apps  = "/apis/apps/v1/namespaces/default/"
	batch = "/apis/batch/v1/namespaces/default/"
)

type world struct {
	*servertest.Server
	t *testing.T
}

func startCluster(t *testing.T, nodes int, config apiserver.Config) world {
	config.Kinds, config.Parts = workloads.Kinds(workloads.Options{}), []kind.Part{cluster.Part(cluster.Options{Nodes: nodes})}
	return world{servertest.Start(t, config), t}
}

// settle lets more virtual time pass than any pause between two attempts lasts.
func settle() {
	time.Sleep(time.Minute)
	synctest.Wait()
}

// owner returns a workload with more of its spec, and more of its Pods' spec.
func owner(name, spec, podSpec string) string {
	return fmt.Sprintf(`{metadata: {name: %s}, spec: {selector: {matchLabels: {app: %[1]s}},
		template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: c, image: one}], %[3]s}}, %[2]s}}`, name, spec, podSpec)
}

const secondTemplate = `{spec: {template: {spec: {containers: [{name: c, image: two}]}}}}`

func (w world) list(path string) []kind.Object {
	return jsonx.Maps(w.Want(200, "GET", path, "").Object(), "items")
}

// wantPods wants so many Pods, all running an image.
func (w world) wantPods(count int, image string) {
	w.t.Helper()
	pods := w.list(core + "pods")
	if len(pods) != count {
		w.t.Errorf("there are %d Pods, want %d", len(pods), count)
	}
	for _, pod := range pods {
		if got := fmt.Sprint(jsonx.Maps(pod, "spec", "containers")[0]["image"], " ", jsonx.Get(pod, "status", "phase")); got != image+" Running" {
			w.t.Fatalf("a Pod has %s, want %s Running", got, image)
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
					a := startCluster(t, 6, apiserver.Config{Storage: h.link(time.Millisecond)})
					b := startCluster(t, 6, apiserver.Config{Storage: h.link(lag)})
					a.Want(201, "POST", apps+tc.resource, owner("web", tc.spec, ""))
					settle()
					b.Want(200, "PATCH", apps+tc.resource+"/web", secondTemplate)
					settle()
					a.wantPods(6, "two")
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
		a := startCluster(t, 1, apiserver.Config{Storage: h.link(time.Millisecond)})
		startCluster(t, 1, apiserver.Config{Storage: h.link(2 * time.Millisecond)})
		a.Want(201, "POST", batch+"jobs", owner("once", "manualSelector: true, parallelism: 3, completions: 9", "restartPolicy: Never"))
		settle()
		if job, made := a.Want(200, "GET", batch+"jobs/once", "").Text, h.made(workload.Pods); made != 9 || !strings.Contains(job, `"succeeded":9`) {
			t.Errorf("%d Pods were made, want 9, for %s", made, job)
		}
	})
}

func TestTwoReplicasDeleteOnlyTheSurplus(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHub()
		a := startCluster(t, 3, apiserver.Config{Storage: h.link(time.Millisecond)})
		startCluster(t, 3, apiserver.Config{Storage: h.link(2 * time.Millisecond)})
		a.Want(201, "POST", apps+"deployments", owner("web", "replicas: 40", ""))
		settle()
		a.Want(200, "PATCH", apps+"deployments/web", `{spec: {replicas: 15}}`)
		settle()
		a.wantPods(15, "one")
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
				start := func() world { return startCluster(t, 6, apiserver.Config{Storage: h.link(time.Millisecond)}) }
				w := start()
				w.Want(201, "POST", apps+tc.resource, owner("web", tc.spec, ""))
				settle()
				w.Want(200, "PATCH", apps+tc.resource+"/web", secondTemplate)
				restarts := 0
				for ; h.made(workload.Pods) < 12 && restarts < 100; restarts++ {
					if err := w.Close(); err != nil {
						t.Fatal(err)
					}
					w = start()
					time.Sleep(time.Duration(1+restarts%4) * time.Millisecond)
				}
				settle()
				w.wantPods(6, "two")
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
		w := startCluster(t, 1, apiserver.Config{Storage: disk})
		w.Want(201, "POST", apps+"replicasets", owner("web", "replicas: 7", ""))
		settle()
		w.wantPods(7, "one")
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
				w := startCluster(t, 1, apiserver.Config{Admission: []admission.Plugin{count}})
				w.Want(201, "POST", path, body)
				w.Want(201, "POST", apps+"deployments", owner("small", "replicas: 2", ""))
				settle()
				if got := made.Load() - 2; got < workload.MaxUnstarted || got >= workload.MaxUnstarted+workload.Burst {
					t.Errorf("%d Pods were made, want %d and less than a burst more", got, workload.MaxUnstarted)
				}
				if small := w.Want(200, "GET", apps+"deployments/small", ""); !strings.Contains(small.Text, `"availableReplicas":2`) {
					t.Errorf("another Deployment is not available: %s", small.Text)
				}
				if len(w.list(core+"events?fieldSelector=reason="+workload.TooManyPods)) == 0 {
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
			w := startCluster(t, 1, apiserver.Config{Admission: []admission.Plugin{meddle}})
			w.Want(201, "POST", apps+resource, owner("web", "replicas: 0", ""))
			settle()
			collisions, _ := jsonx.Int(w.Want(200, "GET", apps+resource+"/web", "").Object(), "status", "collisionCount")
			if made := len(w.list(apps + children)); collisions != workload.MaxCollisions || made > workload.MaxCollisions+1 {
				t.Errorf("there are %d %s after %d collisions", made, children, collisions)
			}
			explains := func(event kind.Object) bool {
				return strings.Contains(jsonx.String(event, "message"), workload.ErrCollisions.Error())
			}
			if !slices.ContainsFunc(w.list(core+"events"), explains) {
				t.Errorf("no Event says why there are no more %s", children)
			}
		})
	}
}

func TestFailedDaemonPodsAreReplacedEverMoreSlowly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := startCluster(t, 1, apiserver.Config{})
		w.Want(201, "POST", apps+"daemonsets", strings.Replace(owner("agent", "", ""), "{labels:", "{annotations: {coracle.test/pod: manual}, labels:", 1))
		name := func() string {
			synctest.Wait()
			return jsonx.String(w.list(core + "pods")[0], "metadata", "name")
		}
		for _, pause := range []time.Duration{0, time.Second, 2 * time.Second, 4 * time.Second} {
			failed := name()
			w.Want(200, "PATCH", core+"pods/"+failed+"/status", `{status: {phase: Failed}}`)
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
	synctest.Test(t, func(t *testing.T) {
		w := startCluster(t, 2, apiserver.Config{})
		for i, tc := range rollouts {
			w.Want(201, "POST", apps+tc.resource, owner(fmt.Sprint("web", i), tc.spec, ""))
		}
		revision := func() string {
			return jsonx.String(w.Want(200, "GET", core+"pods", "").Object(), "metadata", "resourceVersion")
		}
		synctest.Wait()
		before := revision()
		time.Sleep(30 * time.Minute)
		if after := revision(); after != before {
			t.Errorf("the revision went from %s to %s", before, after)
		}
	})
}
