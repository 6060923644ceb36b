package main

import (
	"bufio"
	"bytes"
	"context"
	"flag"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// roleVariable has the test binary act as the command, or as a parent that runs its arguments as the command.
const roleVariable = "CORACLE_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "command":
		main()
	case "parent":
		child := exec.Command(os.Args[1], os.Args[2:]...)
		child.Env, child.Stdout, child.Stderr = append(os.Environ(), roleVariable+"=command"), os.Stdout, os.Stderr
		os.Exit(report(os.Stderr, child.Run()))
	}
	os.Exit(m.Run())
}

// must ends the test binary on an error that is no fault of the command's.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

// A process is the command, running until the test ends.
type process struct {
	*exec.Cmd
	stdout *bufio.Reader
	stderr bytes.Buffer
}

// startProgram runs a path to the test binary. Arguments before the path are NAME=VALUE, as in a shell.
func startProgram(t *testing.T, line ...string) *process {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	at := slices.IndexFunc(line, func(word string) bool { return !strings.Contains(word, "=") })
	p := &process{Cmd: exec.CommandContext(ctx, line[at], line[at+1:]...)}
	p.Env = slices.Concat(os.Environ(), []string{roleVariable + "=command", controllersVariable + "=", ignoreVariable + "="}, line[:at])
	p.stdout, p.Stderr, p.WaitDelay = bufio.NewReader(must(p.StdoutPipe())), &p.stderr, 30*time.Second
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cancel(); _ = p.Wait() })
	return p
}

func startCoracle(t *testing.T, args ...string) *process {
	t.Helper()
	return startProgram(t, append([]string{must(os.Executable())}, args...)...)
}

// finish returns the exit code and the rest of the output.
func (p *process) finish() (code int, stdout, stderr string) {
	out, _ := io.ReadAll(p.stdout)
	_ = p.Wait()
	return p.ProcessState.ExitCode(), string(out), p.stderr.String()
}

func (p *process) succeeds(t *testing.T) (stdout string) {
	t.Helper()
	code, stdout, stderr := p.finish()
	if code != 0 || stderr != "" {
		t.Fatalf("%q ended with %d and %q", p.Args, code, stderr)
	}
	return stdout
}

// refuses wants a failure, with one line that holds a text.
func (p *process) refuses(t *testing.T, want string) {
	t.Helper()
	code, stdout, stderr := p.finish()
	if code <= 0 || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.HasPrefix(stderr, "coracle: ") || !strings.Contains(stderr, want) {
		t.Errorf("%q ended with %d, %q and %q; want one line with %q", p.Args[1:], code, stdout, stderr, want)
	}
}

func TestHelpVersionAndCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"":                              "Serving:\n  envtest",
		"--help":                        "Data:\n  backup",
		"help serve":                    "General flags:",
		"envtest --help":                controllersVariable,
		"version":                       "answers as Kubernetes 1.37",
		"--version":                     "answers as Kubernetes 1.37",
		"completion bash":               "__start_coracle",
		"completion zsh":                "#compdef coracle",
		"completion fish":               "complete -c coracle",
		"completion powershell":         "Register-ArgumentCompleter",
		"__complete ser":                "serve\t",
		"__complete serve --in-m":       "--in-memory\t",
		"__complete serve x":            "ShellCompDirectiveNoFileComp",
		"__complete restore x":          "ShellCompDirectiveDefault",
		"__complete envtest x":          "ShellCompDirectiveFilterDirs",
		"__complete serve --data-dir x": "ShellCompDirectiveFilterDirs",
	} {
		var out bytes.Buffer
		root := newRootCommand()
		root.SetArgs(append([]string{}, strings.Fields(line)...))
		root.SetOut(&out)
		root.SetErr(&out)
		if err := root.Execute(); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("coracle %s: error %v, want %q in:\n%s", line, err, want, &out)
		}
	}
}

var recordFlags = flag.Bool("record-flags", false, "add new flags to testdata/flags.txt")

// Scripts depend on flags, so the recorded list only grows.
func TestNoFlagIsRemoved(t *testing.T) {
	var present []string
	for _, cmd := range append(newRootCommand().Commands(), newEtcdStandIn(), newAPIServerStandIn()) {
		if !cmd.Hidden {
			present = append(present, flagLines(cmd)...)
		}
	}
	const path = "testdata/flags.txt"
	recorded := strings.FieldsFunc(string(must(os.ReadFile(path))), func(r rune) bool { return r == '\n' || r == '\r' })
	if *recordFlags {
		recorded = slices.Compact(slices.Sorted(slices.Values(append(recorded, present...))))
		writeFile(t, path, strings.Join(recorded, "\n")+"\n")
	}
	for _, line := range recorded {
		if !slices.Contains(present, line) {
			t.Errorf("%q is gone", line)
		}
	}
	for _, line := range present {
		if !slices.Contains(recorded, line) {
			t.Errorf("%q is new: run go test ./cmd/coracle -run TestNoFlagIsRemoved -record-flags", line)
		}
	}
}

func flagLines(cmd *cobra.Command) []string {
	lines := []string{cmd.Name()}
	serve := newServeCommand().Flags()
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if cmd.Name() == apiserverName && serve.Lookup(f.Name) != nil {
			return
		}
		lines = append(lines, cmd.Name()+" --"+f.Name)
		if f.Shorthand != "" {
			lines = append(lines, cmd.Name()+" -"+f.Shorthand)
		}
	})
	return lines
}
