package apiservertest_test

import (
	"slices"
	"testing"

	"k8s.io/client-go/discovery"

	"github.com/coracle-k8s/coracle/apiserver/apiservertest"
)

func TestForEachRelease(t *testing.T) {
	var answered []string
	apiservertest.ForEachRelease(t, func(t *testing.T, version string) {
		env := apiservertest.Start(t, apiservertest.EmulatedVersion(version), apiservertest.Manifests("testdata/config/crd"))
		fork := apiservertest.Start(t, apiservertest.From(env.Snapshot()))
		check(t, createBoat(t, fork, "a", 2))
		info, err := discovery.NewDiscoveryClientForConfigOrDie(fork.RESTConfig()).ServerVersion()
		check(t, err)
		answered = append(answered, info.EmulationMinor)
	})
	if want := []string{"34", "35", "36", "37"}; !slices.Equal(answered, want) {
		t.Errorf("the servers answered as %q, want %q", answered, want)
	}
}
