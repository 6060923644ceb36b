package launch

import (
	"os"
	"os/exec"
	"path/filepath"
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
func Build(t testing.TB) string { return build(t, Root(t)) }

// BuildNewest is Build with this module's versions, which are the newest that Coracle supports.
func BuildNewest(t testing.TB) string { return build(t, ".") }

func build(t testing.TB, dir string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "coracle")
	if out, err := exec.Command("go", "build", "-C", dir, "-ldflags=-w", "-o", path, command).CombinedOutput(); err != nil {
		t.Fatalf("building the command: %v\n%s", err, out)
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
