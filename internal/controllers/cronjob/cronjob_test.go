package cronjob_test

import (
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/cronjob"
	"github.com/coracle-k8s/coracle/internal/testkit/clustertest"
)

const (
	jobs      = "/apis/batch/v1/namespaces/default/jobs"
	cronJobs  = "/apis/batch/v1/namespaces/default/cronjobs"
	warnings  = "/api/v1/namespaces/default/events?fieldSelector=type%3DWarning"
	scheduled = `{.metadata.annotations.batch\.kubernetes\.io/cronjob-scheduled-timestamp}`
)

// run starts a test at midnight UTC on the first of January 2000. Its Jobs never end by themselves.
func run(t *testing.T, spec string, test func(c *clustertest.Cluster)) {
	clustertest.RunPart(t, cronjob.Part(), func(_ *testing.T, c *clustertest.Cluster) {
		c.Create(cronJobs, `{metadata: {name: c}, spec: {`+spec+`, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}}}`)
		test(c)
	})
}

func completeLatest(c *clustertest.Cluster) {
	all, now := c.Items(jobs), time.Now().UTC().Format(time.RFC3339)
	c.Merge(jobs+"/"+jsonx.String(all[len(all)-1], "metadata", "name")+"/status", `{status: {startTime: "`+now+`", completionTime: "`+now+`",
		conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]}}`)
}

func TestAScheduleIsReadInItsZone(t *testing.T) {
	run(t, `schedule: "0 9 * * *", timeZone: Asia/Kolkata`, func(c *clustertest.Cluster) {
		c.Sleep(3*time.Hour + 30*time.Minute)
		c.Expect(jobs, "{.metadata.name} "+scheduled, "c-15778290 2000-01-01T09:00:00+05:30")
		c.Expect(cronJobs, "{.status.lastScheduleTime} {.status.active[*].name}", "2000-01-01T03:30:00Z c-15778290")
	})
}

func TestOnlyTheLatestOfManyMissedStartsIsMade(t *testing.T) {
	run(t, `schedule: "* * * * *"`, func(c *clustertest.Cluster) {
		c.Outage(20*365*24*time.Hour + 90*time.Second)
		c.Expect(jobs, scheduled, "2019-12-27T00:01:00Z")
		c.Expect(warnings, "{.reason}", "TooManyMissedTimes")
	})
}

func TestAStartPastItsDeadlineIsSkipped(t *testing.T) {
	run(t, `schedule: "@hourly", startingDeadlineSeconds: 60`, func(c *clustertest.Cluster) {
		c.Outage(time.Hour + 61*time.Second)
		c.Expect(jobs, scheduled, "")
		c.Outage(time.Hour - 2*time.Second)
		c.Expect(jobs, scheduled, "2000-01-01T02:00:00Z")
	})
}

func TestForbidWaitsAndReplaceDoesNot(t *testing.T) {
	run(t, `schedule: "@hourly", concurrencyPolicy: Forbid`, func(c *clustertest.Cluster) {
		c.Sleep(3 * time.Hour)
		completeLatest(c)
		c.Expect(jobs, scheduled, "2000-01-01T01:00:00Z; 2000-01-01T03:00:00Z")
		c.Merge(cronJobs+"/c", `{spec: {concurrencyPolicy: Replace}}`)
		c.Sleep(time.Hour)
		c.Expect(jobs, scheduled, "2000-01-01T01:00:00Z; 2000-01-01T04:00:00Z")
		c.Expect(warnings, "{.reason}", "")
	})
}

func TestTheHistoryKeepsTheLatestAndNoJobRunsTwice(t *testing.T) {
	run(t, `schedule: "@hourly", successfulJobsHistoryLimit: 2`, func(c *clustertest.Cluster) {
		for range 4 {
			c.Sleep(time.Hour)
			completeLatest(c)
		}
		c.Expect(jobs, scheduled, "2000-01-01T03:00:00Z; 2000-01-01T04:00:00Z")
		c.Merge(cronJobs+"/c", `{spec: {successfulJobsHistoryLimit: 0}}`)
		c.Outage(time.Second)
		c.Expect(jobs, scheduled, "")
		c.Expect(cronJobs, "{.status.lastSuccessfulTime} {.status.active}", "2000-01-01T04:00:00Z ")
	})
}

func TestAScheduleThatNeverComesIsReported(t *testing.T) {
	run(t, `schedule: "0 0 30 2 *"`, func(c *clustertest.Cluster) { c.Expect(warnings, "{.reason}", "InvalidSchedule") })
}
