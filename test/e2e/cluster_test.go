//go:build e2e

// Package e2e runs real programs against the command: kubectl, Helm, Kubernetes'
// controllers and controller-runtime's suites. "make e2e" installs and runs them.
package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/test/internal/launch"
)

// patience is for a machine under load. No test that passes waits that long.
const patience = 2 * time.Minute

// A cluster is a server, and a home folder for the programs that use it.
//
// Its methods take a command line, whose words are split at spaces. In a word, ~ stands for the home
// folder. What they want is a regular expression for the output, in which ^ and $ match at each line.
type cluster struct {
	t              *testing.T
	server         *launch.Server
	programs, home string
	// coracle is the program that a line may name. Without a server, programs use the home folder's kubeconfig.
	coracle string
}

func startCluster(t *testing.T, coracle string, flags ...string) *cluster {
	t.Helper()
	c := &cluster{t: t, programs: launch.Reference(t), home: t.TempDir()}
	var err error
	c.server, err = launch.Start(launch.Target{Coracle: coracle, Flags: flags})
	c.check(err)
	t.Cleanup(c.server.Stop)
	return c
}

func (c *cluster) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *cluster) write(name, text string) {
	c.t.Helper()
	c.check(os.WriteFile(filepath.Join(c.home, name), []byte(text), 0o600))
}

func (c *cluster) command(ctx context.Context, line string) *exec.Cmd {
	words := strings.Fields(line)
	for i := range words {
		words[i] = strings.Replace(words[i], "~", c.home, 1)
	}
	program := filepath.Join(c.programs, words[0])
	if words[0] == "coracle" {
		program = c.coracle
	}
	cmd := exec.CommandContext(ctx, program, words[1:]...)
	cmd.Env = []string{"HOME=" + c.home, "PATH=" + os.Getenv("PATH")}
	if c.server != nil {
		cmd.Env = append(cmd.Env, "KUBECONFIG="+c.server.Kubeconfig())
	}
	launch.Tie(cmd)
	return cmd
}

func (c *cluster) run(line string) (string, error) {
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	out, err := c.command(ctx, line).CombinedOutput()
	return string(out), err
}

func matchesAll(text string, want []string) bool {
	return !slices.ContainsFunc(want, func(w string) bool { return !regexp.MustCompile("(?m)" + w).MatchString(text) })
}

// ok runs a command that must succeed, and returns its output.
func (c *cluster) ok(line string, want ...string) string {
	c.t.Helper()
	out, err := c.run(line)
	if err != nil || !matchesAll(out, want) {
		c.t.Fatalf("%s: error %v, want success and %q in:\n%s", line, err, want, out)
	}
	return strings.TrimSpace(out)
}

// fails runs a command that must fail.
func (c *cluster) fails(line string, want ...string) {
	c.t.Helper()
	if out, err := c.run(line); err == nil || !matchesAll(out, want) {
		c.t.Fatalf("%s: error %v, want failure and %q in:\n%s", line, err, want, out)
	}
}

// soon repeats a command until it says what is wanted, whether it succeeds or not.
func (c *cluster) soon(line string, want ...string) string {
	c.t.Helper()
	return c.poll(line, want, func() string { out, _ := c.run(line); return out })
}

func (c *cluster) poll(what string, want []string, read func() string) string {
	c.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(200 * time.Millisecond) {
		if out := read(); matchesAll(out, want) {
			return strings.TrimSpace(out)
		} else if time.Now().After(deadline) {
			c.t.Fatalf("%s: want %q in:\n%s", what, want, out)
		}
	}
}

// background runs a command until the test ends. The function that it returns waits for output.
func (c *cluster) background(line string) (says func(want ...string) string) {
	c.t.Helper()
	log, err := os.CreateTemp(c.home, "log")
	c.check(err)
	cmd := c.command(c.t.Context(), line)
	cmd.Stdout, cmd.Stderr = log, log
	c.check(cmd.Start())
	read := func() string { text, _ := os.ReadFile(log.Name()); return string(text) }
	c.t.Cleanup(func() {
		_, _ = cmd.Wait(), log.Close() // the test's context has killed it
		if text := read(); c.t.Failed() {
			c.t.Logf("%s ends with:\n%s", line, text[max(0, len(text)-4000):])
		}
	})
	return func(want ...string) string { c.t.Helper(); return c.poll(line, want, read) }
}
