package controller

import (
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// findings has for each bug a test of database_test.go that fails, and what it says.
// A whole exploration finds the bug as well; naming one of its points only saves time.
var findings = map[string]struct{ test, says string }{
	"does-not-wait":       {"TestLife", `the invariant "no upgrade without a backup" is broken: shop has no backup of version 16`},
	"fights-the-defaults": {"TestLife", "operator: update statefulsets default/shop"},
	"lacks-a-right":       {"TestLife", `cannot patch resource "databases"`},
	"leaves-an-orphan":    {"TestLife", "the *v1.Service shop has outlived its Database"},
	"misses-a-watch":      {"TestLife", "there were writes after an event that changed nothing"},
	"wakes-itself":        {"TestLife", "was written 200 times by operator; only .status.conditions[Probed].message differs"},
	"writes-the-time":     {"TestLife", `.status.conditions[Probed].message: "2000-01-01T`},

	"drops-its-finalizer-first": {"TestCreateAndDelete/crash_after_update_databases_default_shop_2", "persistentvolumeclaims default/data-shop-0 exists, a calm run does not have it"},
	"panics-on-a-stale-cache":   {"TestCreateAndDelete/cache_lags_from_added_statefulsets_default_shop_1", "has panicked: runtime error: index out of range"},
	"swallows-an-error":         {"TestCreateAndDelete/error_on_deletecollection_persistentvolumeclaims_default_1", "persistentvolumeclaims default/data-shop-0 exists, a calm run does not have it"},

	"acts-on-its-own-change": {"TestUpgrade/crash_after_update_configmaps_default_shop_1", `statefulsets default/shop: .spec.template.metadata.annotations["example.com/settings"] is`},
	"acts-then-records":      {"TestUpgrade/crash_after_create_jobs_default_shop-backup-x_1", "crash after `create jobs default/shop-backup-*` #1: 2 Jobs, a calm run has 1"},
	"forgets-on-restart":     {"TestUpgrade/crash_after_create_jobs_default_shop-backup-16_1", "secrets default/shop: the random value .data.PASSWORD was replaced"},
	"never-retries":          {"TestUpgrade/error_on_update_configmaps_default_shop_1", `configmaps default/shop: .data.MAX_CONNECTIONS is "100", a calm run has "200"`},
	"recreates-on-error":     {"TestUpgrade/error_on_update_statefulsets_default_shop_1", "statefulsets default/shop was deleted and made again"},
	"trusts-its-cache":       {"TestUpgrade/cache_lags_from_added_jobs_default_shop-backup-x_1", "Jobs, a calm run has 1"},

	"acts-on-an-old-spec": {"TestScale/restart_on_the_cache_before_delete_persistentvolumeclaims_default_data-shop-2_1", "data-shop-2: .metadata.deletionTimestamp is set: it is being deleted"},
}

func TestEveryBugIsFound(t *testing.T) {
	if *bugFlag != "" {
		t.Skip("it plants the bugs itself")
	}
	for bug := range bugs {
		t.Run(bug, func(t *testing.T) {
			t.Parallel()
			want, ok := findings[bug]
			if !ok {
				t.Fatal("findings lacks this bug")
			}
			out, err := rerun(t, want.test, "-bug="+bug)
			if err == nil || !strings.Contains(out, "--- FAIL: "+want.test+" ") || !strings.Contains(out, want.says) {
				t.Errorf("%s should fail and say %q. It ended with the error %v:\n%s", want.test, want.says, err, out)
			}
		})
	}
}

// BenchmarkExploreUpgrade times the whole of TestUpgrade, from the start of the test binary.
func BenchmarkExploreUpgrade(b *testing.B) {
	for b.Loop() {
		out, err := rerun(b, "TestUpgrade", "-test.v")
		explored := regexp.MustCompile(`explored (\d+) of`).FindStringSubmatch(out)
		if err != nil || explored == nil {
			b.Fatalf("%v\n%s", err, out)
		}
		points, _ := strconv.Atoi(explored[1]) // they are digits
		if points < 100 {
			b.Fatalf("only %d points were explored", points)
		}
		b.ReportMetric(float64(points), "points")
	}
}

// rerun runs one test of this binary in another process, and returns its output.
func rerun(t testing.TB, test string, flags ...string) (string, error) {
	pattern := "^" + strings.ReplaceAll(test, "/", "$/^") + "$"
	out, err := exec.CommandContext(t.Context(), os.Args[0], append(flags, "-test.run="+pattern)...).CombinedOutput()
	return string(out), err
}
