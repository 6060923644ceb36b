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
	want := "example.com/v2 map[host:db.example.com port:5432]\nexample.com/v1 map[address:db.example.com:6432]\n"
	if out.String() != want {
		t.Errorf("the example prints\n%swant\n%s", &out, want)
	}
}
