package controller

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheGuideShowsThisCode(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		check(t, err)
		return string(text)
	}
	code := read("suite_test.go") + read("database_test.go")
	walk, _, _ := strings.Cut(read("../../../../docs/testing.md"), "\n## The server\n")
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(walk, -1)
	if len(blocks) == 0 {
		t.Fatal("the guide's opening has no Go")
	}
	for _, block := range blocks {
		if !strings.Contains(code, block[1]) {
			t.Errorf("this is in the guide, and in no file here:\n%s", block[1])
		}
	}
}
