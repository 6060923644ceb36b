package job_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/job"
	"github.com/coracle-k8s/coracle/internal/testkit/parttest"
)

const (
	jobs     = "/apis/batch/v1/namespaces/default/jobs"
	theJob   = jobs + "/j"
	running  = parttest.Pods + "?fieldSelector=status.phase%3DPending"
	counters = "{.status.active}/{.status.succeeded}/{.status.failed} {.status.conditions[*].type}"
)

// run starts a test with a Job whose Pods are on a node, so that they take time to be deleted.
func run(t *testing.T, spec string, test func(t *testing.T, s *parttest.Server)) {
	parttest.Run(t, job.Part(), func(t *testing.T, s *parttest.Server) {
		s.Write("POST", jobs, `{metadata: {name: j}, spec: {`+spec+`, template: {spec: {nodeName: a, restartPolicy: Never, containers: [{name: c, image: i}]}}}}`)
		test(t, s)
	})
}

func pods(s *parttest.Server, path string) (paths []string) {
	for _, pod := range s.Items(path) {
		paths = append(paths, parttest.Pods+"/"+jsonx.String(pod, "metadata", "name"))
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
func end(s *parttest.Server, code int) { s.Write("PATCH", pods(s, running)[0]+"/status", exited(code)) }

func TestTheDelayDoublesUpToTenMinutesAndSurvivesARestart(t *testing.T) {
	run(t, "backoffLimit: 8", func(t *testing.T, s *parttest.Server) {
		for i, seconds := range []time.Duration{10, 20, 40, 80, 160, 320, 600, 600} {
			end(s, 1)
			s.Restart(seconds*time.Second - time.Second)
			s.Expect(theJob, counters, fmt.Sprintf("//%d ", i+1))
			s.Pass(time.Second)
			s.Expect(theJob, counters, fmt.Sprintf("1//%d ", i+1))
		}
		end(s, 1)
		s.Expect(theJob, counters, "//9 FailureTarget Failed")
	})
}

func TestEachPodIsCountedOnceAcrossRestarts(t *testing.T) {
	for seed := range uint64(2) {
		run(t, "completions: 12, parallelism: 3, backoffLimit: 100", func(t *testing.T, s *parttest.Server) {
			random, failed := rand.New(rand.NewPCG(seed, 0)), 0
			for succeeded := 0; succeeded < 12; {
				pod, code := pods(s, running)[0], random.IntN(3)/2
				failed, succeeded = failed+code, succeeded+1-code
				s.Want(200, "PATCH", pod+"/status", exited(code))
				s.Want(200, "DELETE", pod, "")
				for range random.IntN(20) {
					runtime.Gosched()
				}
				s.Restart(time.Hour)
			}
			s.Expect(theJob, "{.status.succeeded} {.status.conditions[*].type}", "12 SuccessCriteriaMet Complete")
			if got, _ := jsonx.Int(s.Items(theJob)[0], "status", "failed"); got != int64(failed) || len(s.Items(parttest.Pods)) > 0 {
				t.Errorf("seed %d: %d Pods failed and %v are left, want %d and none", seed, got, pods(s, parttest.Pods), failed)
			}
		})
	}
}

func TestADeletedPodFailsUnlessItSucceedsAtOnce(t *testing.T) {
	run(t, "completions: 2", func(t *testing.T, s *parttest.Server) {
		s.Write("DELETE", pods(s, running)[0], "")
		end(s, 0)
		s.Expect(theJob, counters, "1/1/ ")
		s.Write("DELETE", pods(s, running)[0], "")
		s.Pass(2 * time.Second)
		s.Expect(theJob, counters+"{.status.terminating}", "/1/1 1")
		s.Pass(8 * time.Second)
		s.Expect(theJob, counters, "1/1/1 ")
	})
}

func TestAJobEndsOnlyWhenItsPodsHave(t *testing.T) {
	run(t, "activeDeadlineSeconds: 60, ttlSecondsAfterFinished: 100", func(t *testing.T, s *parttest.Server) {
		s.Pass(time.Minute)
		s.Expect(theJob, counters, "//1 FailureTarget")
		end(s, 0)
		s.Expect(theJob, counters, "//1 FailureTarget Failed")
		s.Pass(99 * time.Second)
		s.Expect(jobs, "{.metadata.finalizers[*]}", "")
		s.Pass(time.Second)
		s.Expect(jobs, "{.metadata.finalizers[*]}", "foregroundDeletion")
	})
}

func TestSuspensionCountsNothingAndResetsTheDeadline(t *testing.T) {
	run(t, "activeDeadlineSeconds: 60", func(t *testing.T, s *parttest.Server) {
		s.Write("PATCH", theJob, `{spec: {suspend: true}}`)
		end(s, 1)
		s.Pass(time.Hour)
		s.Write("PATCH", theJob, `{spec: {suspend: false}}`)
		s.Pass(59 * time.Second)
		s.Expect(theJob, counters+" {.status.startTime}", "1// Suspended 2000-01-01T01:00:00Z")
	})
}

func TestAnIndexCarriesItsFailuresToItsNextPod(t *testing.T) {
	const spec = `completionMode: Indexed, completions: 2, backoffLimitPerIndex: 1,
		podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [7]}}]}`
	const counts = `{.spec.hostname} {.metadata.annotations.batch\.kubernetes\.io/job-index-failure-count} ` +
		`{.metadata.annotations.batch\.kubernetes\.io/job-index-ignored-failure-count}`
	run(t, spec, func(t *testing.T, s *parttest.Server) {
		end(s, 7)
		s.Restart(10 * time.Second)
		s.Expect(running, counts, "j-0 0 1")
		end(s, 1)
		s.Pass(19 * time.Second)
		s.Expect(running, counts, "")
		s.Pass(time.Second)
		s.Expect(running, counts, "j-0 1 1")
		end(s, 1)
		s.Expect(running, counts, "j-1 0 ")
		end(s, 0)
		s.Expect(theJob, counters+" {.status.failedIndexes} {.status.completedIndexes}", "/1/2 FailureTarget Failed 0 1")
	})
}

func TestHugeNumbersCostNothing(t *testing.T) {
	run(t, "completionMode: Indexed, completions: 2000000000, parallelism: 1, activeDeadlineSeconds: 9000000000000000000", func(t *testing.T, s *parttest.Server) {
		s.Write("PATCH", theJob+"/status", `{status: {completedIndexes: 1-1999999998}}`)
		end(s, 0)
		s.Expect(running, "{.spec.hostname}", "j-1999999999")
	})
}

func TestThePodsOfADeletedJobLoseTheirFinalizer(t *testing.T) {
	run(t, "parallelism: 2", func(t *testing.T, s *parttest.Server) {
		s.Write("DELETE", theJob, `{propagationPolicy: Background}`)
		s.Expect(parttest.Pods, "<{.metadata.finalizers}>", "<>; <>")
	})
}
