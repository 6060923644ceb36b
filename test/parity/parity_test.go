package main

import (
	"path/filepath"
	"testing"

	"github.com/coracle-k8s/coracle/test/internal/launch"
)

func TestParity(t *testing.T) { replay(t, launch.Target{Coracle: launch.Build(t)}) }

// An embedder's go.mod picks the versions of client-go and cel-go. The answers must not move with them.
func TestParityWithNewestLibraries(t *testing.T) {
	replay(t, launch.Target{Coracle: launch.BuildNewest(t)})
}

// replay wants every case to match in behaviour, and nine in ten in wording.
func replay(t *testing.T, target launch.Target) {
	files, err := filepath.Glob("testdata/*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var cases []Case
	want := map[string][]Answer{}
	for _, file := range files {
		more, err := loadCases(file)
		if err != nil {
			t.Fatal(err)
		}
		answers, err := loadAnswers(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range more {
			if _, taken := want[c.Name]; taken {
				t.Fatalf("%s: a second case is named %s", file, c.Name)
			}
			cases, want[c.Name] = append(cases, c), answers[c.Name]
		}
	}
	server, err := launch.Start(target)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()

	got, sameWords := playAll(server, false, cases, want), 0
	for _, c := range cases {
		if d := firstDifference(want[c.Name], got[c.Name], behaviour); d != "" {
			t.Errorf("%s %s", c.Name, d)
		} else if d := firstDifference(want[c.Name], got[c.Name], wording); d != "" {
			t.Logf("wording of %s %s", c.Name, d)
		} else {
			sameWords++
		}
	}
	t.Logf("%d of %d cases match in wording", sameWords, len(cases))
	if len(cases) == 0 || 10*sameWords < 9*len(cases) {
		t.Error("fewer than nine cases in ten match in wording")
	}
}
