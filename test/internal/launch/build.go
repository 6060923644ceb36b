package launch

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const command = "github.com/coracle-k8s/coracle/cmd/coracle"

// Root returns the folder of the main module.
func Root(t testing.TB) string {
	t.Helper()
	out, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/coracle-k8s/coracle").Output()
	if err != nil {
		t.Fatalf("finding the main module: %v", err)
	}
	return strings.TrimSpace(string(out))
}

// Build returns the path of the command, built with the main module's versions of the libraries.
// If the test has the race detector, so has the command.
func Build(t testing.TB) string {
	t.Helper()
	return BuildProgram(t, command)
}

// BuildProgram is Build for any program of the main module.
func BuildProgram(t testing.TB, program string) string {
	t.Helper()
	info, _ := debug.ReadBuildInfo()
	race := info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	path := filepath.Join(t.TempDir(), filepath.Base(program))
	build := exec.Command("go", "build", "-C", Root(t), "-race="+strconv.FormatBool(race), "-ldflags=-w", "-o", path, program)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", program, err, out)
	}
	return path
}

// Reference returns the folder with etcd, kube-apiserver, kubectl, helm and the
// other real programs, which "make e2e" installs. Without them it skips the test.
func Reference(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("CORACLE_REFERENCE")
	if dir == "" {
		t.Skip("needs the real programs: run make e2e")
	}
	return dir
}
