package main

import (
	"os"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/internal/base/release"
)

func TestValidateNamesTheReleasesOfEachProblem(t *testing.T) {
	const driver = `apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: a}
spec:
  tokenRequests: [{audience: a}]
  serviceAccountTokenInSecrets: true
  typo: 1
`
	stdout, _, code := runValidate(t, driver, "--emulated-version=1.37,all", "-")
	want := `<stdin>:6:3: CSIDriver/a: spec.serviceAccountTokenInSecrets: unknown field [in 1.34]
<stdin>:7:3: CSIDriver/a: spec.typo: unknown field [in 1.34, 1.35, 1.36, 1.37]
`
	if code != 1 || stdout != want {
		t.Errorf("exit %d with\n%swant 1 with\n%s", code, stdout, want)
	}
	if _, stderr, code := runValidate(t, driver, "--emulated-version=1.36,1.20", "-"); code != 2 || !strings.Contains(stderr, "1.34, 1.35, 1.36, 1.37") {
		t.Errorf("an unknown release gave exit %d with %s", code, stderr)
	}
}

func TestEnvtestPinsARelease(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	version := func(args ...string) string {
		return startProgram(t, append([]string{"PATH=", programPath(dir, apiserverName), "--version"}, args...)...).succeeds(t)
	}
	startProgram(t, "PATH=", must(os.Executable()), "envtest", "--emulated-version=1.34", dir).succeeds(t)
	if pinned, asked := version(), version("--emulated-version=kube=1.37"); !strings.Contains(pinned, "v1.34.") || !strings.Contains(asked, "v1.37.") {
		t.Errorf("the stand-in is %q, and with the flag %q", pinned, asked)
	}
	install(t, dir, "").succeeds(t)
	if got := version(); !strings.Contains(got, release.Default().GitVersion()) {
		t.Errorf("the stand-in is %q, want the default", got)
	}
}

func TestGatesFollowTheRelease(t *testing.T) {
	for _, r := range release.All() {
		if err := checkGate(r, "MutatingAdmissionPolicy=true"); (err == nil) != r.Since(36) {
			t.Errorf("as %s: %v", r, err)
		}
	}
}
