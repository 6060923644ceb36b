package workloads_test

import (
	"os"
	"slices"
	"testing"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/testkit/served"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

func TestEachReleaseHasTheReferencesDiscovery(t *testing.T) {
	recorded, err := os.ReadFile("testdata/discovery.txt")
	if err != nil {
		t.Fatal(err)
	}
	kinds, servers := workloads.Kinds(workloads.Options{}), map[release.Release]*servertest.Server{}
	for _, r := range release.All() { // they run side by side, and share their declarations
		servers[r] = servertest.Start(t, apiserver.Config{EmulatedVersion: r.String(), Kinds: kinds})
	}
	for r, s := range servers {
		got, _ := served.Resources(func(path string) (map[string]any, error) { return s.Want(200, "GET", path, "").Object(), nil })
		var want []string
		for span, line := range release.Lines(string(recorded)) {
			if r.In(span) {
				want = append(want, line)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s lacks %q, and has %q; if both are empty, the order differs", r, without(want, got), without(got, want))
		}
		if version := s.Want(200, "GET", "/version", "").Object(); "1."+jsonx.String(version, "emulationMinor") != r.String() {
			t.Errorf("%s has the version %v", r, version)
		}
	}
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}
