package workload_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

// as runs a test on a cluster of one node that answers as a release.
func as(t *testing.T, release string, test func(t *testing.T, c *clustertest.Cluster)) {
	t.Run(release, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(t, clustertest.Start(t, 1, apiserver.Config{EmulatedVersion: release})) })
	})
}

const appTemplate = `template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: "app:1"}]}}`

func TestTerminatingReplicasAreCountedSince35(t *testing.T) {
	const deployment = "/apis/apps/v1/namespaces/default/deployments/"
	for release, want := range map[string]string{"1.34": "1/", "1.35": "1/1"} {
		as(t, release, func(_ *testing.T, c *clustertest.Cluster) {
			c.Create(deployment, `{metadata: {name: d}, spec: {selector: {matchLabels: {app: a}}, `+appTemplate+`}}`)
			pod := clustertest.Pods + jsonx.String(c.Items(clustertest.Pods)[0], "metadata", "name")
			c.Annotate(pod, "manual")
			c.Delete(pod)
			c.Sleep(time.Second)
			c.Expect(deployment+"d", "{.status.replicas}/{.status.terminatingReplicas}", want)
		})
	}
}

func TestAStatefulSetUpdatesSeveralPodsAtOnceSince37(t *testing.T) {
	const sets = "/apis/apps/v1/namespaces/default/statefulsets/"
	for release, want := range map[string]string{"1.36": "1", "1.37": "2"} {
		as(t, release, func(_ *testing.T, c *clustertest.Cluster) {
			c.Create(sets, `{metadata: {name: s}, spec: {replicas: 5, podManagementPolicy: Parallel, updateStrategy: {rollingUpdate: {maxUnavailable: 50%}},
				selector: {matchLabels: {app: a}}, `+appTemplate+`}}`)
			c.Merge(sets+"s", `{spec: {template: {metadata: {annotations: {coracle.test/pod: unready}}}}}`)
			c.Sleep(time.Minute)
			c.Expect(sets+"s", "{.status.updatedReplicas}", want)
			if release == "1.37" { // the Pods that are stuck are replaced, too
				c.Merge(sets+"s", `{spec: {template: {metadata: {annotations: {coracle.test/pod: run}}}}}`)
				c.Sleep(time.Minute)
				c.Expect(sets+"s", "{.status.updatedReplicas}/{.status.readyReplicas}", "5/5")
			}
		})
	}
}

func TestASuspendedJobLosesItsStartSince36(t *testing.T) {
	const jobs = "/apis/batch/v1/namespaces/default/jobs/"
	for release, want := range map[string]string{"1.35": "2000-01-01T00:00:00Z", "1.36": ""} {
		as(t, release, func(_ *testing.T, c *clustertest.Cluster) {
			c.Create(jobs, `{metadata: {name: j}, spec: {activeDeadlineSeconds: 600,
				template: {metadata: {annotations: {coracle.test/pod: run}}, spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}`)
			c.Merge(jobs+"j", `{spec: {suspend: true}}`)
			c.Sleep(time.Minute)
			c.Expect(jobs+"j", "{.status.startTime}", want)
			c.Merge(jobs+"j", `{spec: {suspend: false}}`)
			c.Expect(jobs+"j", "{.status.active} {.status.startTime}", "1 2000-01-01T00:01:00Z")
		})
	}
}

func TestAContainerFollowsItsOwnRestartRules(t *testing.T) {
	const rules = `containers: [{name: app, image: app, restartPolicy: Never, restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]}]`
	as(t, "1.35", func(_ *testing.T, c *clustertest.Cluster) {
		c.CreatePod("matches", "exit=42", "restartPolicy: Never, "+rules)
		c.WantPod("matches", "Running 0/1 CrashLoopBackOff 1")
		c.CreatePod("ends", "exit=1", "restartPolicy: Always, "+rules)
		c.WantPod("ends", "Failed 0/1 Error 0")
	})
}

func TestOneContainerRestartsAllWithABackOff(t *testing.T) {
	const counts = "{.status.initContainerStatuses[*].restartCount} {.status.containerStatuses[*].restartCount}"
	as(t, "1.36", func(_ *testing.T, c *clustertest.Cluster) {
		c.CreatePod("p", "run", `restartPolicy: Never, initContainers: [{name: init, image: i}, {name: side, image: i, restartPolicy: Always}],
			containers: [{name: app, image: app, restartPolicy: Never, restartPolicyRules: [{action: RestartAllContainers, exitCodes: {operator: NotIn, values: [0]}}]}]`)
		c.Annotate(clustertest.Pods+"p", "exit=88")
		c.Expect(clustertest.Pods+"p", counts, "2 2 1")
		c.Sleep(10 * time.Second)
		c.Expect(clustertest.Pods+"p", counts, "3 3 2")
		c.Annotate(clustertest.Pods+"p", "run")
		c.Expect(clustertest.Pods+"p", `{.status.conditions[?(@.type=="Ready")].status} {.status.conditions[?(@.type=="AllContainersRestarting")].status}`, "True False")
	})
}

func TestAPodIsResizedAsAWhole(t *testing.T) {
	const pod, has = clustertest.Pods + "p", `{.status.resources.requests.cpu} {.status.allocatedResources.cpu} {.status.conditions[?(@.type=="PodResizePending")].reason}`
	as(t, "1.36", func(_ *testing.T, c *clustertest.Cluster) {
		c.CreatePod("p", "", `resources: {requests: {cpu: "20"}}`)
		c.Merge(pod+"/resize", `{spec: {resources: {requests: {cpu: "2"}}}}`)
		c.Expect(pod, has, "2 2 ")
		c.CreatePod("other", "", `resources: {requests: {cpu: "20"}}`)
		c.Merge(pod+"/resize", `{spec: {resources: {requests: {cpu: "20"}}}}`)
		c.Expect(pod, has, "2 2 Deferred")
		c.Delete(clustertest.Pods + "other")
		c.Expect(pod, has, "20 20 ")
	})
}

func TestANodeKeepsItsDeclaredFeatures(t *testing.T) {
	const node = clustertest.Nodes + "node-1"
	as(t, "1.36", func(_ *testing.T, c *clustertest.Cluster) {
		c.Expect(node, "{.status.declaredFeatures[2]}", "RestartAllContainersOnContainerExits")
		c.Merge(node+"/status", `{status: {declaredFeatures: [Own]}}`)
		c.Annotate(node, "lost")
		c.Sleep(time.Minute)
		c.Annotate(node, "ready")
		c.Expect(node, "{.status.declaredFeatures[*]}", "Own")
	})
}

func TestAClaimSaysWhetherItIsUsedSince37(t *testing.T) {
	const claims, unused = clustertest.Default + "persistentvolumeclaims/", `{.status.conditions[?(@.type=="Unused")].status}`
	for release, want := range map[string][2]string{"1.36": {}, "1.37": {"False", "True"}} {
		as(t, release, func(_ *testing.T, c *clustertest.Cluster) {
			c.Create(claims, `{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`)
			c.CreatePod("p", "run", `nodeName: "", restartPolicy: Never, volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]`)
			c.Sleep(time.Second)
			c.Merge(claims+"data", `{spec: {resources: {requests: {storage: 2Gi}}}}`)
			c.Sleep(time.Second)
			c.Expect(claims+"data", "{.status.capacity.storage} "+unused, "2Gi "+want[0])
			c.Annotate(clustertest.Pods+"p", "exit=0")
			c.Expect(claims+"data", unused, want[1])
		})
	}
}
