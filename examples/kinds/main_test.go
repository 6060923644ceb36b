package main

import (
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	const want = `created: map[every:24h volume:photos]
refused: Backup.example.com "mail" is invalid: spec.every: Invalid value: "5m": must be a duration of at least 1h
`
	if out.String() != want {
		t.Errorf("printed\n%s\nwant\n%s", &out, want)
	}
}
