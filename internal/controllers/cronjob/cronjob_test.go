package cronjob_test

import (
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/controllers/cronjob"
	"github.com/coracle-k8s/coracle/internal/testkit/parttest"
)

const (
	jobs      = "/apis/batch/v1/namespaces/default/jobs"
	cronJobs  = "/apis/batch/v1/namespaces/default/cronjobs"
	warnings  = "/api/v1/namespaces/default/events?fieldSelector=type%3DWarning"
	scheduled = `{.metadata.annotations.batch\.kubernetes\.io/cronjob-scheduled-timestamp}`
)

// run starts a test at midnight UTC on the first of January 2000. Its Jobs never end by themselves.
func run(t *testing.T, spec string, test func(s *parttest.Server)) {
	parttest.Run(t, cronjob.Part(), func(_ *testing.T, s *parttest.Server) {
		s.Write("POST", cronJobs, `{metadata: {name: c}, spec: {`+spec+`, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}}}`)
		test(s)
	})
}

func completeLatest(s *parttest.Server) {
	all, now := s.Items(jobs), time.Now().UTC().Format(time.RFC3339)
	s.Write("PATCH", jobs+"/"+jsonx.String(all[len(all)-1], "metadata", "name")+"/status", `{status: {startTime: "`+now+`", completionTime: "`+now+`",
		conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]}}`)
}

func TestAScheduleIsReadInItsZone(t *testing.T) {
	run(t, `schedule: "0 9 * * *", timeZone: Asia/Kolkata`, func(s *parttest.Server) {
		s.Pass(3*time.Hour + 30*time.Minute)
		s.Expect(jobs, "{.metadata.name} "+scheduled, "c-15778290 2000-01-01T09:00:00+05:30")
		s.Expect(cronJobs, "{.status.lastScheduleTime} {.status.active[*].name}", "2000-01-01T03:30:00Z c-15778290")
	})
}

func TestOnlyTheLatestOfManyMissedStartsIsMade(t *testing.T) {
	run(t, `schedule: "* * * * *"`, func(s *parttest.Server) {
		s.Restart(20*365*24*time.Hour + 90*time.Second)
		s.Expect(jobs, scheduled, "2019-12-27T00:01:00Z")
		s.Expect(warnings, "{.reason}", "TooManyMissedTimes")
	})
}

func TestAStartPastItsDeadlineIsSkipped(t *testing.T) {
	run(t, `schedule: "@hourly", startingDeadlineSeconds: 60`, func(s *parttest.Server) {
		s.Restart(time.Hour + 61*time.Second)
		s.Expect(jobs, scheduled, "")
		s.Restart(time.Hour - 2*time.Second)
		s.Expect(jobs, scheduled, "2000-01-01T02:00:00Z")
	})
}

func TestForbidWaitsAndReplaceDoesNot(t *testing.T) {
	run(t, `schedule: "@hourly", concurrencyPolicy: Forbid`, func(s *parttest.Server) {
		s.Pass(3 * time.Hour)
		completeLatest(s)
		s.Expect(jobs, scheduled, "2000-01-01T01:00:00Z; 2000-01-01T03:00:00Z")
		s.Write("PATCH", cronJobs+"/c", `{spec: {concurrencyPolicy: Replace}}`)
		s.Pass(time.Hour)
		s.Expect(jobs, scheduled, "2000-01-01T01:00:00Z; 2000-01-01T04:00:00Z")
		s.Expect(warnings, "{.reason}", "")
	})
}

func TestTheHistoryKeepsTheLatestAndNoJobRunsTwice(t *testing.T) {
	run(t, `schedule: "@hourly", successfulJobsHistoryLimit: 2`, func(s *parttest.Server) {
		for range 4 {
			s.Pass(time.Hour)
			completeLatest(s)
		}
		s.Expect(jobs, scheduled, "2000-01-01T03:00:00Z; 2000-01-01T04:00:00Z")
		s.Write("PATCH", cronJobs+"/c", `{spec: {successfulJobsHistoryLimit: 0}}`)
		s.Restart(time.Second)
		s.Expect(jobs, scheduled, "")
		s.Expect(cronJobs, "{.status.lastSuccessfulTime} {.status.active}", "2000-01-01T04:00:00Z ")
	})
}

func TestAScheduleThatNeverComesIsReported(t *testing.T) {
	run(t, `schedule: "0 0 30 2 *"`, func(s *parttest.Server) { s.Expect(warnings, "{.reason}", "InvalidSchedule") })
}
