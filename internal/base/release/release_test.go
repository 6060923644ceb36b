package release

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for name, want := range map[string]int{"": Default().Minor, "1.34": 34, "v1.36": 36} {
		if r, err := Parse(name); err != nil || r.Minor != want {
			t.Errorf("Parse(%q) = %v, %v, want 1.%d", name, r, err, want)
		}
	}
	for _, name := range []string{"1.33", "1.99", "36", "1.36.1", "latest"} {
		if _, err := Parse(name); err == nil || !strings.Contains(err.Error(), "1.34, 1.35, 1.36, 1.37") {
			t.Errorf("Parse(%q) = %v, want an error with the known releases", name, err)
		}
	}
}

func TestAMergedTableGivesEachReleaseItsLines(t *testing.T) {
	for seed := range uint64(200) {
		random, own := rand.New(rand.NewPCG(seed, 0)), map[Release][]string{}
		for _, r := range All() {
			for range random.IntN(8) {
				own[r] = append(own[r], fmt.Sprint("line ", random.IntN(5)))
			}
		}
		table := Merge(func(r Release) []string { return own[r] })
		for _, r := range All() {
			var got []string
			for span, line := range Lines(table) {
				if r.In(span) {
					got = append(got, line)
				}
			}
			if !slices.Equal(got, own[r]) {
				t.Fatalf("seed %d: %s has %q, want %q, in\n%s", seed, r, got, own[r], table)
			}
		}
	}
}

func TestMergeWritesOnlyDifferences(t *testing.T) {
	got := Merge(func(r Release) []string { return []string{"all", fmt.Sprint(r.Since(36))} })
	if want := "all\ntrue @36-\nfalse @-35\n"; got != want {
		t.Errorf("Merge = %q, want %q", got, want)
	}
}
