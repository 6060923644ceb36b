package main

import (
	"bytes"
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/coracle-k8s/coracle/cmd/coracle/internal/offline"
)

// runValidate runs the command in testdata/validate, and returns all that it printed.
func runValidate(t *testing.T, stdin string, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	var out, aside bytes.Buffer
	root := newRootCommand()
	root.SetArgs(append([]string{"validate"}, args...))
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&out)
	root.SetErr(&aside)
	code = report(&aside, root.ExecuteContext(t.Context()))
	return out.String(), aside.String(), code
}

// TestValidateTranscript plays testdata/validate/transcript.txt: each command after "$ ", then what it prints.
func TestValidateTranscript(t *testing.T) {
	t.Chdir("testdata/validate")
	transcript, err := os.ReadFile("transcript.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range strings.Split(string(transcript), "$ coracle validate")[1:] {
		args, want, _ := strings.Cut(entry, "\n")
		stdout, stderr, code := runValidate(t, "", strings.Fields(args)...)
		if got := stdout + stderr + "exit " + strconv.Itoa(code); got != strings.TrimSpace(want) {
			t.Errorf("coracle validate%s printed\n%s\nwant\n%s", args, got, want)
		}
	}
}

func TestValidateStdinAsJSON(t *testing.T) {
	stdout, _, code := runValidate(t, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n\"x\\ny\": 1\n", "-o", "json", "-")
	var got offline.Report
	if err := json.Unmarshal([]byte(stdout), &got); err != nil || code != 1 || got.Valid || len(got.Errors) != 1 {
		t.Fatalf("exit %d, %v, with %s", code, err, stdout)
	}
	if line, want := got.Errors[0].String(), `<stdin>:4:1: ConfigMap/a: x\ny: unknown field`; line != want {
		t.Errorf("got %s, want %s", line, want)
	}
}
