package batch

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// validateStatus checks that a Job's status is one that a controller could have reached from the last.
// A rule binds only a write that changes what it is about, so that an older fault does not block later writes.
func validateStatus(o, old rule.Value) {
	s := statusChange{spec: o.At("spec"), status: o.At("status"), before: old.At("status")}
	s.status.NonNegative("active", "succeeded", "failed", "ready", "terminating")
	s.conditions()
	s.times()
	s.pods()
	s.indexes()
}

type statusChange struct{ spec, status, before rule.Value }

func (s statusChange) is(condition string) bool { return holds(s.status, condition) }
func (s statusChange) finished() bool           { return s.is("Complete") || s.is("Failed") }

// changed reports whether any of some fields, or conditions, has changed.
func (s statusChange) changed(names ...string) bool {
	for _, name := range names {
		if s.is(name) != holds(s.before, name) || !s.status.At(name).Equal(s.before.At(name)) {
			return true
		}
	}
	return false
}

// finishedWith reports whether a finished Job has become so, or has changed a field.
func (s statusChange) finishedWith(key string) bool {
	return s.finished() && s.changed("Complete", "Failed", key)
}

func (s statusChange) conditions() {
	list := s.status.At("conditions").Hidden()
	for _, condition := range []string{"Complete", "Failed", "FailureTarget"} {
		if holds(s.before, condition) && !s.is(condition) {
			list.Invalidf("cannot disable the terminal %s=True condition", condition)
		}
	}
	if holds(s.before, "SuccessCriteriaMet") && !s.is("SuccessCriteriaMet") {
		list.Invalid("cannot disable the SuccessCriteriaMet=True condition")
	}
	if holds(s.before, "Complete") && !holds(s.before, "SuccessCriteriaMet") && s.is("SuccessCriteriaMet") {
		list.Invalid("cannot set SuccessCriteriaMet=True for Job already has Complete=true conditions")
	}
	for _, clash := range [][2]string{
		{"Complete", "Failed"}, {"Complete", "FailureTarget"}, {"SuccessCriteriaMet", "Failed"}, {"SuccessCriteriaMet", "FailureTarget"},
	} {
		if s.is(clash[0]) && s.is(clash[1]) && s.changed(clash[0], clash[1]) {
			list.Invalidf("cannot set %s=True and %s=true conditions", clash[0], clash[1])
		}
	}
	if s.spec.Has("successPolicy") && s.is("Complete") && !s.is("SuccessCriteriaMet") {
		list.Invalid("cannot set Complete=True for Job with SuccessPolicy unless SuccessCriteriaMet=True")
	}
	for _, step := range [][2]string{{"Failed", "FailureTarget"}, {"Complete", "SuccessCriteriaMet"}} {
		if s.is(step[0]) && !s.is(step[1]) && s.changed(step[0], step[1]) {
			list.Invalidf("cannot set %s=True condition without the %s=true condition", step[0], step[1])
		}
	}
}

func (s statusChange) times() {
	start, end := s.status.At("startTime"), s.status.At("completionTime")
	if s.changed("Complete", "completionTime") {
		if s.is("Complete") {
			end.Exists("completionTime is required for Complete jobs")
		} else if end.Set() {
			end.Invalid("cannot set completionTime when there is no Complete=True condition")
		}
	}
	if s.changed("startTime", "completionTime") && end.Set() && end.Str() < start.Str() { // both are in UTC
		end.Invalid("must be equal to or after `startTime`")
	}
	neverStarts := s.spec.At("suspend").True() && s.spec.At("completions").V == int64(0)
	if s.finishedWith("startTime") && !neverStarts {
		start.Exists("startTime is required for finished job")
	}
	if s.before.Has("completionTime") && end.Set() {
		end.Immutable(s.before.At("completionTime"))
	}
	resumes := holds(s.before, "Suspended") && hasCondition(s.status, "Suspended", "False")
	if s.before.Has("startTime") && s.changed("startTime") && !resumes && !s.spec.At("suspend").True() {
		if start.Since(35) {
			start.Invalid("field is immutable for unsuspended job once set")
		} else {
			start.Required("startTime cannot be removed for unsuspended job")
		}
	}
}

func (s statusChange) pods() {
	for _, key := range []string{"active", "terminating"} {
		if count := s.status.At(key); count.Int() > 0 && s.finishedWith(key) {
			count.Invalid(key + ">0 is invalid for finished job")
		}
	}
	if ready := s.status.At("ready"); s.changed("ready", "active") && ready.Int() > s.status.At("active").Int() {
		ready.Invalid("cannot set more ready pods than active")
	}
	elastic := indexed(s.spec) && s.spec.At("completions").Equal(s.spec.At("parallelism")) // it may shrink
	for _, key := range []string{"failed", "succeeded"} {
		if count := s.status.At(key).Number(); count.Int() < s.before.At(key).Int() && (key == "failed" || !elastic) {
			count.Invalidf("cannot decrease the %s counter", key)
		}
	}
	uncounted, seen := s.status.At("uncountedTerminatedPods"), rule.Seen{}
	for _, key := range []string{"succeeded", "failed"} {
		for uid := range uncounted.At(key).Items() {
			if uid.Given() {
				uid.Unique(seen)
			} else {
				uid.Invalid("must not be empty")
			}
		}
	}
	if uncounted.Given() && s.finishedWith("uncountedTerminatedPods") {
		uncounted.As("Succeeded Failed").Invalid("must be empty for finished job")
	}
}

func (s statusChange) indexes() {
	check := func(key string, allowed, parsed bool, otherwise string) {
		list := s.status.At(key)
		if !list.Set() || !s.changed(key) {
			return
		}
		if !allowed {
			list.Invalid(otherwise)
		}
		if _, err := countIndexes(list.Str(), s.spec.At("completions").Int()); err != nil && parsed && s.spec.Has("completions") {
			list.Invalidf("error parsing %s: %v", key, err)
		}
	}
	check("completedIndexes", indexed(s.spec), true, "cannot set non-empty completedIndexes when non-indexed completion mode")
	perIndex := s.spec.Has("backoffLimitPerIndex")
	check("failedIndexes", perIndex, perIndex, "cannot set non-null failedIndexes when backoffLimitPerIndex is null")
	if failed := s.status.At("failedIndexes"); failed.Given() && s.changed("completedIndexes", "failedIndexes") {
		limit := s.spec.At("completions").Int()
		if index, ok := firstShared(intervals(failed.Str(), limit), intervals(s.status.At("completedIndexes").Str(), limit)); ok {
			failed.Invalidf("failedIndexes and completedIndexes overlap at index: %d", index)
		}
	}
}

// intervals returns the first and last index of each well-formed interval in a text such as "1,3-5".
func intervals(text string, limit int64) (all [][2]int64) {
	for interval := range strings.SplitSeq(text, ",") {
		if count, _ := countIndexes(interval, limit); count > 0 {
			start, _, _ := strings.Cut(interval, "-")
			first, _ := strconv.ParseInt(start, 10, 64)
			all = append(all, [2]int64{first, first + count - 1})
		}
	}
	return all
}

// firstShared returns the lowest index that is in both of two rising lists of intervals.
func firstShared(a, b [][2]int64) (index int64, ok bool) {
	for len(a) > 0 && len(b) > 0 {
		if index = max(a[0][0], b[0][0]); index <= min(a[0][1], b[0][1]) {
			return index, true
		}
		if a[0][1] < b[0][1] {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return 0, false
}

// countIndexes counts the indexes in a text such as "1,3-5". They must rise, and stay below the limit.
func countIndexes(text string, limit int64) (int64, error) {
	if text == "" {
		return 0, nil
	}
	count, last := int64(0), int64(-1)
	for interval := range strings.SplitSeq(text, ",") {
		ends := strings.SplitN(interval, "-", 3)
		if len(ends) > 2 {
			return 0, fmt.Errorf("the fragment %q violates the requirement that an index interval can have at most two parts separated by '-'", interval)
		}
		for i, end := range ends {
			n, err := strconv.ParseInt(end, 10, 64)
			switch {
			case err != nil:
				return 0, fmt.Errorf("cannot convert string to integer for index: %q", end)
			case n >= limit:
				return 0, fmt.Errorf("too large index: %q", end)
			case n <= last:
				return 0, fmt.Errorf("non-increasing order, previous: %d, current: %d", last, n)
			case i == 0:
				count++
			default:
				count += n - last
			}
			last = n
		}
	}
	return count, nil
}
