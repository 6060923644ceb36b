package apiservertest

import (
	"testing"

	"github.com/coracle-k8s/coracle/internal/base/release"
)

// EmulatedVersion makes the server answer as a release of Kubernetes, such as "1.36". Without
// it, the server answers as the newest, or as the server did whose snapshot is given to [From].
func EmulatedVersion(version string) Option {
	return Option{func(s *settings) { s.emulated = version }}
}

// ForEachRelease runs a subtest for each release of Kubernetes that a server can answer as, from
// the oldest to the newest. The version, such as "1.36", is the subtest's name, and is for [EmulatedVersion].
func ForEachRelease(t *testing.T, test func(t *testing.T, version string)) {
	t.Helper()
	for _, version := range release.Names() {
		t.Run(version, func(t *testing.T) { test(t, version) })
	}
}
