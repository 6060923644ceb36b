// Package readme runs the code that the README shows.
package readme

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEveryBlockOfGoIsCompiled(t *testing.T) {
	compiled := read(t, "cluster_test.go") + read(t, "embed_test.go")
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read(t, "../../README.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("the README has no Go")
	}
	for _, block := range blocks {
		if !strings.Contains(compiled, block[1]) {
			t.Errorf("this is in the README, and in no file here:\n%s", block[1])
		}
	}
}
