package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), filepath.Join(t.TempDir(), "state.db"), &out); err != nil {
		t.Fatal(err)
	}
	want := `without the label: widgets.example.com "first" is forbidden: a widget needs the label team
the watch saw: ADDED first map[size:3]
`
	if out.String() != want {
		t.Errorf("the example printed\n%swant\n%s", &out, want)
	}
}
