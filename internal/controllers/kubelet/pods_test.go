package kubelet_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/workload"
	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

const (
	pods    = clustertest.Pods
	nodes   = clustertest.Nodes
	running = "Running 1/1 Running 0"
)

func conditions(pod *corev1.Pod) string {
	var all []string
	for _, c := range pod.Status.Conditions {
		all = append(all, strings.TrimSpace(fmt.Sprintf("%s=%s %s", c.Type, c.Status, c.Reason)))
	}
	return strings.Join(all, ", ")
}

// watched starts a cluster, and returns the writer and the phase of each status of a Pod so far.
func watched(t *testing.T) (*clustertest.Cluster, func() []string) {
	var mu sync.Mutex
	var writes []string
	note := admission.ValidateFunc(func(_ context.Context, r *admission.Request) error {
		mu.Lock()
		defer mu.Unlock()
		if r.Resource.Resource == "pods" && r.Subresource == "status" {
			writes = append(writes, r.User.Name+" "+jsonx.String(r.Object, "status", "phase"))
		}
		return nil
	})
	return clustertest.Start(t, 1, apiserver.Config{Admission: []admission.Plugin{note}}), func() []string {
		mu.Lock()
		defer mu.Unlock()
		return writes
	}
}

func TestAPodThatJustRunsTakesOneWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, writes := watched(t)
		c.CreatePod("a", "", `initContainers: [{name: side, image: "side:1", restartPolicy: Always}, {name: init, image: init}]`)
		c.WantPod("a", "Running 2/2 Running 0")
		clustertest.Equal(t, "conditions", conditions(c.Pod("a")), "PodReadyToStartContainers=True, Initialized=True, Ready=True, ContainersReady=True, PodScheduled=True")
		clustertest.Equal(t, "Events", c.Events("a"), `Pulled: Container image "side:1" already present on machine
Created: Created container: side
Started: Started container side
Pulling: Pulling image "init"
Pulled: Successfully pulled image "init" in 0s (0s including waiting). Image size: 0 bytes.
Created: Created container: init
Started: Started container init
Pulled: Container image "app:1" already present on machine
Created: Created container: app
Started: Started container app
`)
		c.Patch(pods+"a", "{metadata: {labels: {a: b}}}")
		before := c.Revision()
		c.Sleep(30 * time.Minute)
		clustertest.Equal(t, "the revision of an idle cluster", c.Revision(), before)
		clustertest.Equal(t, "writes", writes(), "[system:node:node-1 Running]")
		clustertest.Equal(t, "the revision after a restart", c.Restart(1).Revision(), before)
	})
}

func TestAPodIsSeenToRunBeforeItEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, writes := watched(t)
		c.CreatePod("a", "", "restartPolicy: Never")
		clustertest.Equal(t, "writes", writes(), "[system:node:node-1 Running system:node:node-1 Succeeded]")
		clustertest.Equal(t, "conditions", conditions(c.Pod("a")),
			"PodReadyToStartContainers=False, Initialized=True PodCompleted, Ready=False PodCompleted, ContainersReady=False PodCompleted, PodScheduled=True")
	})
}

func TestAPodFollowsItsAnnotationUntilItIsDeleted(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		for i, tc := range []struct{ does, policy, want, lastPhase string }{
			{"", "Always", running, "Succeeded"},
			{"", "OnFailure", "Succeeded 0/1 Completed 0", "Succeeded"},
			{"run", "Never", running, "Succeeded"},
			{"unready", "Always", "Running 0/1 Running 0", "Succeeded"},
			{"exit=0", "Always", "Running 0/1 CrashLoopBackOff 1", "Succeeded"},
			{"exit=3", "OnFailure", "Running 0/1 CrashLoopBackOff 1", "Failed"},
			{"exit=3", "Never", "Failed 0/1 Error 0", "Failed"},
			{"no-image", "Always", "Pending 0/1 ImagePullBackOff 0", "Failed"},
			{"exit=256", "Always", running, "Succeeded"},
		} {
			name := fmt.Sprint("p", i)
			c.CreatePod(name, tc.does, "restartPolicy: "+tc.policy)
			c.WantPod(name, tc.want)
			c.Patch(pods+name, "{metadata: {finalizers: [example.com/hold]}}")
			c.Delete(pods + name)
			clustertest.Equal(t, "the last phase of "+name, c.Pod(name).Status.Phase, tc.lastPhase)
			c.Patch(pods+name, "{metadata: {finalizers: null}}")
			c.WantPod(name, "")
		}
		c.WantEvent("p0", "Killing: Stopping container app")
		c.WantEvent("p7", `BackOff: Back-off pulling image "app:1"`)
		c.WantEvent("p8", `InvalidAnnotation: The annotation coracle.test/pod is ignored: its value "exit=256" is not run,`)
	})
}

func TestTheAnnotationMayChange(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		c.CreatePod("a", "manual", "")
		c.WantPod("a", "Pending 0/1 Pending 0")
		for _, step := range [][2]string{
			{"no-image", "Pending 0/1 ImagePullBackOff 0"}, {"unready", "Running 0/1 Running 0"}, {"null", running},
			{"exit=1", "Running 0/1 CrashLoopBackOff 1"}, {"run", "Running 1/1 Running 2"},
			{"no-image", "Running 0/1 ImagePullBackOff 2"}, {"run", "Running 1/1 Running 3"}, {"manual", "Running 1/1 Running 3"},
		} {
			c.Annotate(pods+"a", step[0])
			c.WantPod("a", step[1])
		}
		c.Delete(pods + "a")
		c.Sleep(time.Hour)
		c.WantPod("a", "Running 1/1 Terminating 3")
	})
}

func TestBackOffDoublesAndOutlivesARestart(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		c.CreatePod("a", "exit=1", "")
		c.WantEvent("a", "BackOff: Back-off restarting failed container app in pod a_default(")
		for i, seconds := range []time.Duration{10, 20, 40, 80, 160, 300, 300} {
			c.Sleep(seconds*time.Second - time.Second)
			c = c.Restart(1)
			c.WantPod("a", fmt.Sprint("Running 0/1 CrashLoopBackOff ", i+1))
			c.Sleep(time.Second)
			c.WantPod("a", fmt.Sprint("Running 0/1 CrashLoopBackOff ", i+2))
		}
		pod := c.Pod("a")
		clustertest.Equal(t, "the last exit code", pod.Status.ContainerStatuses[0].LastTerminationState.Terminated.ExitCode, "1")
		clustertest.Equal(t, "not ready since its start", workload.PodCondition(pod, corev1.PodReady).LastTransitionTime.Equal(pod.Status.StartTime), "true")
	})
}

func TestSidecarsEndWithTheirPod(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		c.CreatePod("a", "run", "restartPolicy: Never, initContainers: [{name: side, image: side, restartPolicy: Always}]")
		c.Patch(pods+"a/ephemeralcontainers", "{spec: {ephemeralContainers: [{name: debug, image: shell}]}}")
		clustertest.Equal(t, "the ephemeral container runs", c.Pod("a").Status.EphemeralContainerStatuses[0].State.Running != nil, "true")
		c.WantPod("a", "Running 2/2 Running 0")
		c.Annotate(pods+"a", "exit=0")
		c.WantPod("a", "Succeeded 0/2 Completed 0")
		c.WantEvent("a", "Stopping container debug\nKilling: Stopping container side")
	})
}

func TestReadinessGates(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		c.CreatePod("a", "", "readinessGates: [{conditionType: example.com/open}]")
		message := func() string { return workload.PodCondition(c.Pod("a"), corev1.PodReady).Message }
		clustertest.Equal(t, "without it", message(), `corresponding condition of pod readiness gate "example.com/open" does not exist.`)
		c.Patch(pods+"a/status", `{status: {conditions: [{type: example.com/open, status: "False"}]}}`)
		clustertest.Equal(t, "closed", message(), `the status of pod readiness gate "example.com/open" is not "True", but False`)
		c.Patch(pods+"a/status", `{status: {conditions: [{type: example.com/open, status: "True"}]}}`)
		clustertest.Equal(t, "open", workload.Ready(c.Pod("a")), "true")
	})
}

func TestANewImageRestartsItsContainerAlone(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		c.CreatePod("a", "", "containers: [{name: web, image: web}, {name: app, image: app}]")
		c.Patch(pods+"a", `{spec: {containers: [{name: web, image: "web:2"}]}}`)
		c.WantPod("a", "Running 2/2 Running 1")
		status := c.Pod("a").Status
		web := status.ContainerStatuses[1]
		clustertest.Equal(t, "the status", []any{web.Name, web.Image, web.RestartCount, status.ObservedGeneration}, "[web web:2 1 2]")
		c.WantEvent("a", "Killing: Container web definition changed, will be restarted")
	})
}

func TestActiveDeadline(t *testing.T) {
	clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
		c.CreatePod("a", "", "activeDeadlineSeconds: 600")
		c.Patch(pods+"a", "{spec: {activeDeadlineSeconds: 30}}")
		c.Sleep(29 * time.Second)
		c.WantPod("a", running)
		c.Sleep(time.Second)
		status := c.Pod("a").Status
		clustertest.Equal(t, "the status", []any{status.Phase, status.Reason}, "[Failed DeadlineExceeded]")
	})
}

func TestAPodWaitsForWhatItNeeds(t *testing.T) {
	const mounts = "containers: [{name: app, image: app, volumeMounts: [{name: v, mountPath: /v}]}], volumes: "
	const env = "containers: [{name: app, image: app, "
	const creating, misconfigured = "Pending 0/1 ContainerCreating 0", "Pending 0/1 CreateContainerConfigError 0"
	for _, tc := range []struct{ resource, spec, waits, absent, keyless string }{
		{"configmaps", mounts + "[{name: v, configMap: {name: x, items: [{key: k, path: k}]}}]", creating,
			`FailedMount: MountVolume.SetUp failed for volume "v" : configmap "x" not found`, "configmap references non-existent config key: k"},
		{"secrets", mounts + "[{name: v, projected: {sources: [{secret: {name: x, items: [{key: k, path: k}]}}]}}]", creating,
			`secret "x" not found`, "references non-existent secret key: k"},
		{"secrets", env + "envFrom: [{secretRef: {name: x}}], env: [{name: A, valueFrom: {secretKeyRef: {name: x, key: k}}}]}]", misconfigured,
			`Failed: Error: secret "x" not found`, "couldn't find key k in Secret default/x"},
		{"configmaps", env + "env: [{name: A, valueFrom: {configMapKeyRef: {name: x, key: k}}}]}]", misconfigured,
			`configmap "x" not found`, "couldn't find key k in ConfigMap default/x"},
	} {
		clustertest.Run(t, 1, func(t *testing.T, c *clustertest.Cluster) {
			c.CreatePod("a", "", tc.spec)
			c.WantEvent("a", tc.absent)
			c.Create(clustertest.Default+tc.resource, "{metadata: {name: x}}")
			c.WantEvent("a", tc.keyless)
			c.WantPod("a", tc.waits)
			c.Patch(clustertest.Default+tc.resource+"/x", "{data: {k: dmFsdWU=}}")
			c.WantPod("a", running)
			c.Delete(clustertest.Default + tc.resource + "/x")
			c.Patch(pods+"a", "{metadata: {labels: {a: b}}}")
			c.WantPod("a", running)
		})
	}
	synctest.Test(t, func(t *testing.T) {
		c := clustertest.Start(t, 1, apiserver.Config{Controllers: []string{"kubelet", "serviceaccount"}})
		c.CreatePod("optional", "", mounts+"[{name: v, secret: {secretName: x, optional: true}}, {name: unused, configMap: {name: x}}]")
		c.WantPod("optional", running)
		c.CreatePod("a", "", mounts+"[{name: v, persistentVolumeClaim: {claimName: x}}]")
		c.WantEvent("a", `error processing PVC default/x: failed to fetch PVC from API server: persistentvolumeclaims "x" not found`)
		c.Create(clustertest.Default+"persistentvolumeclaims", "{metadata: {name: x}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}")
		c.WantEvent("a", "PVC is not bound")
		c.WantPod("a", creating)
		c.Patch(clustertest.Default+"persistentvolumeclaims/x/status", "{status: {phase: Bound}}")
		c.WantPod("a", running)
	})
}
