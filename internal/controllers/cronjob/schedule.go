package cronjob

import (
	"errors"
	"sort"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"

	"github.com/coracle-k8s/coracle/internal/controllers/workload"
)

const (
	// manyMissed is how many starts may be missed without a warning.
	manyMissed = 100
	// horizonYears is how far the library looks for the next start. No start is looked for further back.
	horizonYears = 5
)

// Starts are the scheduled times around one moment.
type starts struct {
	// due is the latest that has come and may still be used, in the CronJob's zone. It is zero if there is none.
	due time.Time
	// tooMany says that more than manyMissed have come since the last one that was used.
	tooMany bool
	next    time.Time
}

// startsOf returns a CronJob's starts, or the Event that says why it has none.
func startsOf(cronJob *batchv1.CronJob, now time.Time) (starts, *workload.Event) {
	spec, zone := &cronJob.Spec, time.UTC
	if spec.TimeZone != nil {
		var err error
		if zone, err = time.LoadLocation(*spec.TimeZone); err != nil {
			return starts{}, new(workload.Warning("UnknownTimeZone", "invalid timeZone: %q: %v", *spec.TimeZone, err))
		}
	}
	schedule, err := parse(spec.Schedule)
	if err != nil {
		return starts{}, new(workload.Warning("UnparseableSchedule", "unparseable schedule: %q : %v", spec.Schedule, err))
	}
	since := cronJob.CreationTimestamp.Time
	if last := cronJob.Status.LastScheduleTime; last != nil {
		since = last.Time
	}
	earliest := now.AddDate(-horizonYears, 0, 0)
	if seconds := spec.StartingDeadlineSeconds; seconds != nil {
		earliest = later(earliest, now.Add(-workload.Seconds(*seconds)))
	}
	found := startsSince(schedule, since.In(zone), earliest.In(zone), now)
	if found.due.IsZero() && found.next.IsZero() {
		return starts{}, new(workload.Warning("InvalidSchedule", "invalid schedule: %s : time difference between two schedules is less than 1 second", spec.Schedule))
	}
	return found, nil
}

func parse(schedule string) (cron.Schedule, error) {
	// Validation refuses this, but another program may have stored it, and the library can panic on it.
	if strings.Contains(schedule, "TZ") {
		return nil, errors.New("cannot use TZ or CRON_TZ in schedule, use timeZone field instead")
	}
	return cron.ParseStandard(schedule)
}

// startsSince finds the starts that follow since, and are due only if they follow earliest too.
// The schedule is read in the zone of these two. The cost does not grow with the number of starts.
func startsSince(schedule cron.Schedule, since, earliest, now time.Time) (found starts) {
	if every, ok := schedule.(cron.ConstantDelaySchedule); ok && since.Before(earliest) {
		since = since.Add(earliest.Sub(since).Truncate(every.Delay)) // Its starts are counted from the last one.
	} else {
		since = later(since, earliest)
	}
	hasCome := func(t time.Time) bool { return !t.IsZero() && !t.After(now) }
	found.next = schedule.Next(since)
	for missed := 0; hasCome(found.next); missed++ {
		if missed == manyMissed {
			found.tooMany, found.next = true, latest(schedule, found.next, now)
		}
		found.due, found.next = found.next, schedule.Next(found.next)
	}
	return found
}

// latest returns the last start up to now, given any start that has come.
func latest(schedule cron.Schedule, start, now time.Time) time.Time {
	if every, ok := schedule.(cron.ConstantDelaySchedule); ok {
		return start.Add(now.Sub(start).Truncate(every.Delay))
	}
	minutesOn := func(n int) time.Time { return start.Add(time.Duration(n) * time.Minute) }
	// This is the first minute after which no start has come.
	n := sort.Search(int(now.Sub(start)/time.Minute), func(n int) bool {
		next := schedule.Next(minutesOn(n))
		return next.IsZero() || next.After(now)
	})
	return schedule.Next(minutesOn(n - 1))
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
