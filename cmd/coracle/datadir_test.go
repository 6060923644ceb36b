//go:build unix

package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/coracle-k8s/coracle/internal/base/pki"
)

func (p *process) stop() (code int, stderr string) {
	_ = p.Process.Signal(syscall.SIGTERM)
	code, _, stderr = p.finish()
	return code, stderr
}

// backUp returns the backup of a data folder.
func backUp(t *testing.T, dir string) string {
	t.Helper()
	code, stdout, stderr := startCoracle(t, "backup", "--data-dir="+dir, "-").finish()
	if code != 0 {
		t.Fatalf("backup ended with %d and %q", code, stderr)
	}
	return stdout
}

func expectMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	if got := must(os.Stat(path)).Mode().Perm(); got != want {
		t.Errorf("%s has mode %v, want %v", filepath.Base(path), got, want)
	}
}

func TestAFolderHasOneServer(t *testing.T) {
	t.Parallel()
	for _, first := range []string{"--in-memory=false", "--in-memory"} {
		dir := t.TempDir()
		startServing(t, dir, first)
		before := digests(dir)[kubeconfigFile]
		for _, second := range []string{"--in-memory", "--in-memory=false"} {
			p := startCoracle(t, "serve", "--secure-port=0", "--data-dir="+dir, second)
			if _, err := p.stdout.Peek(1); err == nil {
				t.Fatalf("a server with %s started beside one with %s", second, first)
			}
			p.refuses(t, "in use")
		}
		if digests(dir)[kubeconfigFile] != before {
			t.Error("the kubeconfig has changed")
		}
	}
}

func TestBackupNeverTakesAnotherServer(t *testing.T) {
	t.Parallel()
	dir, copied := t.TempDir(), filepath.Join(t.TempDir(), "copy")
	p, c := startServing(t, dir)
	c.expect(201, "POST", configMaps, `{"metadata":{"name":"only-here"}}`)
	p.kill()
	// A copy of the folder has the same CA, and its server answers at the address that the kubeconfig names.
	must(0, os.CopyFS(copied, os.DirFS(dir)))
	startServing(t, copied, "--in-memory")
	writeFile(t, filepath.Join(dir, kubeconfigFile), string(must(os.ReadFile(filepath.Join(copied, kubeconfigFile)))))
	if !strings.Contains(backUp(t, dir), "only-here") {
		t.Error("the backup is that of another folder's server")
	}

	writeFile(t, filepath.Join(dir, "coracle.lock"), "etcd\n")
	startCoracle(t, "backup", "--data-dir="+dir, "-").refuses(t, "keeps its objects in etcd")
}

func TestServeWithoutItsDatabase(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p, c := startServing(t, dir)
	c.expect(201, "POST", configMaps, `{"metadata":{"name":"rescued"}}`)
	must(0, os.Remove(filepath.Join(dir, databaseFile)))
	c.expect(500, "GET", "/readyz", "")
	c.expect(503, "POST", configMaps, `{"metadata":{"name":"refused"}}`)
	if !strings.Contains(backUp(t, dir), "rescued") {
		t.Error("the backup lacks an object")
	}
	if code, stderr := p.stop(); code != 1 || !strings.Contains(stderr, "removed or renamed") {
		t.Errorf("serve ended with %d and %q", code, stderr)
	}
}

func TestAnEmptiedDatabaseIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p, _ := startServing(t, dir)
	p.kill()
	must(0, os.Truncate(filepath.Join(dir, databaseFile), 0))
	startCoracle(t, "backup", "--data-dir="+dir, "-").refuses(t, "truncated")
	if !t.Failed() {
		startCoracle(t, "serve", "--secure-port=0", "--data-dir="+dir).refuses(t, "truncated")
	}
}

func TestGitTakesNoSecret(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	t.Parallel()
	root := t.TempDir()
	git := func(args ...string) string {
		return string(must(exec.Command("git", append([]string{"-C", root}, args...)...).Output()))
	}
	git("init", "--quiet")
	writeFile(t, filepath.Join(root, ".gitignore"), "/ignored")
	writeFile(t, filepath.Join(root, "ignored"), "")
	writeFile(t, filepath.Join(root, "main.go"), "")
	startServing(t, filepath.Join(root, defaultDataDir))
	startServing(t, root)
	must(0, (&standInFlags{certDir: filepath.Join(root, "certs")}).useCertDir())
	if got := git("ls-files", "--others", "--exclude-standard"); got != ".gitignore\nmain.go\n" {
		t.Errorf("git would add\n%s", got)
	}
}

func TestSecretsBecomePrivate(t *testing.T) {
	t.Parallel()
	dir, elsewhere := t.TempDir(), t.TempDir()
	p, _ := startServing(t, dir)
	p.kill()
	tokens, saved := filepath.Join(elsewhere, "tokens"), filepath.Join(elsewhere, "saved")
	writeFile(t, tokens, "token,alice,1\n")
	writeFile(t, saved, "an earlier backup")
	want := map[string]fs.FileMode{
		dir: 0o700, tokens: 0o664, saved: 0o600, filepath.Join(dir, pki.CAFile): 0o644, filepath.Join(dir, pki.CAKeyFile): 0o600,
		filepath.Join(dir, databaseFile): 0o600, filepath.Join(dir, kubeconfigFile): 0o600,
	}
	for path, mode := range want {
		must(0, os.Chmod(path, mode|0o666))
	}
	startServing(t, dir, "--token-auth-file="+tokens)
	startCoracle(t, "backup", "--force", "--data-dir="+dir, saved).finish()
	for path, mode := range want {
		expectMode(t, path, mode)
	}

	for _, args := range [][]string{{"backup", "-"}, {"kubeconfig", "--user=alice"}} {
		output := must(os.Create(filepath.Join(elsewhere, args[0])))
		must(0, output.Chmod(0o644))
		cmd := exec.Command(must(os.Executable()), append(args, "--data-dir="+dir)...)
		cmd.Env, cmd.Stdout = append(os.Environ(), roleVariable+"=command"), output
		must(0, cmd.Run())
		must(0, output.Close())
		expectMode(t, output.Name(), 0o600)
	}
}
