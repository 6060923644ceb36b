package job_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/controllers/job"
	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

const (
	jobs     = "/apis/batch/v1/namespaces/default/jobs"
	theJob   = jobs + "/j"
	running  = clustertest.Default + "pods?fieldSelector=status.phase%3DPending"
	counters = "{.status.active}/{.status.succeeded}/{.status.failed} {.status.conditions[*].type}"
)

// run starts a test with a Job whose Pods are on a node, so that they take time to be deleted.
func run(t *testing.T, spec string, test func(t *testing.T, c *clustertest.Cluster)) {
	clustertest.RunPart(t, job.Part(release.Default()), func(t *testing.T, c *clustertest.Cluster) {
		c.Create(jobs, `{metadata: {name: j}, spec: {`+spec+`, template: {spec: {nodeName: a, restartPolicy: Never, containers: [{name: c, image: i}]}}}}`)
		test(t, c)
	})
}

func pods(c *clustertest.Cluster, path string) (paths []string) {
	for _, pod := range c.Items(path) {
		paths = append(paths, clustertest.Pods+jsonx.String(pod, "metadata", "name"))
	}
	return paths
}

func exited(code int) string {
	phase := "Failed"
	if code == 0 {
		phase = "Succeeded"
	}
	return fmt.Sprintf(`{status: {phase: %s, containerStatuses: [{name: c, state: {terminated: {exitCode: %d, finishedAt: %q}}}]}}`, phase, code, time.Now().UTC().Format(time.RFC3339))
}

// end ends the first of the Pods that are running.
func end(c *clustertest.Cluster, code int) { c.Merge(pods(c, running)[0]+"/status", exited(code)) }

func TestTheDelayDoublesUpToTenMinutesAndSurvivesARestart(t *testing.T) {
	run(t, "backoffLimit: 8", func(t *testing.T, c *clustertest.Cluster) {
		for i, seconds := range []time.Duration{10, 20, 40, 80, 160, 320, 600, 600} {
			end(c, 1)
			c.Outage(seconds*time.Second - time.Second)
			c.Expect(theJob, counters, fmt.Sprintf("//%d ", i+1))
			c.Sleep(time.Second)
			c.Expect(theJob, counters, fmt.Sprintf("1//%d ", i+1))
		}
		end(c, 1)
		c.Expect(theJob, counters, "//9 FailureTarget Failed")
	})
}

func TestEachPodIsCountedOnceAcrossRestarts(t *testing.T) {
	for seed := range uint64(2) {
		run(t, "completions: 12, parallelism: 3, backoffLimit: 100", func(t *testing.T, c *clustertest.Cluster) {
			random, failed := rand.New(rand.NewPCG(seed, 0)), 0
			for succeeded := 0; succeeded < 12; {
				pod, code := pods(c, running)[0], random.IntN(3)/2
				failed, succeeded = failed+code, succeeded+1-code
				c.Want(200, "PATCH", pod+"/status", exited(code))
				c.Want(200, "DELETE", pod, "")
				for range random.IntN(20) {
					runtime.Gosched()
				}
				c.Outage(time.Hour)
			}
			c.Expect(theJob, "{.status.succeeded} {.status.conditions[*].type}", "12 SuccessCriteriaMet Complete")
			if got, _ := jsonx.Int(c.Items(theJob)[0], "status", "failed"); got != int64(failed) || len(c.Items(clustertest.Pods)) > 0 {
				t.Errorf("seed %d: %d Pods failed and %v are left, want %d and none", seed, got, pods(c, clustertest.Pods), failed)
			}
		})
	}
}

func TestADeletedPodFailsUnlessItSucceedsAtOnce(t *testing.T) {
	run(t, "completions: 2", func(t *testing.T, c *clustertest.Cluster) {
		c.Delete(pods(c, running)[0])
		end(c, 0)
		c.Expect(theJob, counters, "1/1/ ")
		c.Delete(pods(c, running)[0])
		c.Sleep(2 * time.Second)
		c.Expect(theJob, counters+"{.status.terminating}", "/1/1 1")
		c.Sleep(8 * time.Second)
		c.Expect(theJob, counters, "1/1/1 ")
	})
}

func TestAJobEndsOnlyWhenItsPodsHave(t *testing.T) {
	run(t, "activeDeadlineSeconds: 60, ttlSecondsAfterFinished: 100", func(t *testing.T, c *clustertest.Cluster) {
		c.Sleep(time.Minute)
		c.Expect(theJob, counters, "//1 FailureTarget")
		end(c, 0)
		c.Expect(theJob, counters, "//1 FailureTarget Failed")
		c.Sleep(99 * time.Second)
		c.Expect(jobs, "{.metadata.finalizers[*]}", "")
		c.Sleep(time.Second)
		c.Expect(jobs, "{.metadata.finalizers[*]}", "foregroundDeletion")
	})
}

func TestSuspensionCountsNothingAndResetsTheDeadline(t *testing.T) {
	run(t, "activeDeadlineSeconds: 60", func(t *testing.T, c *clustertest.Cluster) {
		c.Merge(theJob, `{spec: {suspend: true}}`)
		end(c, 1)
		c.Sleep(time.Hour)
		c.Merge(theJob, `{spec: {suspend: false}}`)
		c.Sleep(59 * time.Second)
		c.Expect(theJob, counters+" {.status.startTime}", "1// Suspended 2000-01-01T01:00:00Z")
	})
}

func TestAnIndexCarriesItsFailuresToItsNextPod(t *testing.T) {
	const spec = `completionMode: Indexed, completions: 2, backoffLimitPerIndex: 1,
		podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [7]}}]}`
	const counts = `{.spec.hostname} {.metadata.annotations.batch\.kubernetes\.io/job-index-failure-count} ` +
		`{.metadata.annotations.batch\.kubernetes\.io/job-index-ignored-failure-count}`
	run(t, spec, func(t *testing.T, c *clustertest.Cluster) {
		end(c, 7)
		c.Outage(10 * time.Second)
		c.Expect(running, counts, "j-0 0 1")
		end(c, 1)
		c.Sleep(19 * time.Second)
		c.Expect(running, counts, "")
		c.Sleep(time.Second)
		c.Expect(running, counts, "j-0 1 1")
		end(c, 1)
		c.Expect(running, counts, "j-1 0 ")
		end(c, 0)
		c.Expect(theJob, counters+" {.status.failedIndexes} {.status.completedIndexes}", "/1/2 FailureTarget Failed 0 1")
	})
}

func TestHugeNumbersCostNothing(t *testing.T) {
	run(t, "completionMode: Indexed, completions: 2000000000, parallelism: 1, activeDeadlineSeconds: 9000000000000000000", func(t *testing.T, c *clustertest.Cluster) {
		c.Merge(theJob+"/status", `{status: {completedIndexes: 1-1999999998}}`)
		end(c, 0)
		c.Expect(running, "{.spec.hostname}", "j-1999999999")
	})
}

func TestThePodsOfADeletedJobLoseTheirFinalizer(t *testing.T) {
	run(t, "parallelism: 2", func(t *testing.T, c *clustertest.Cluster) {
		c.Want(200, "DELETE", theJob, `{propagationPolicy: Background}`)
		c.Sleep(0)
		c.Expect(clustertest.Pods, "<{.metadata.finalizers}>", "<>; <>")
	})
}
