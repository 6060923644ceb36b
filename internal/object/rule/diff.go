package rule

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/pmezard/go-difflib/difflib"
)

// maxDiffLines bounds the texts that are compared, since the time grows faster than their length.
const maxDiffLines = 2000

// Diff returns the unified diff of two JSON texts, with one field on a line.
func Diff(before, after json.RawMessage) string {
	a, b := lines(before), lines(after)
	if max(len(a), len(b)) > maxDiffLines {
		return fmt.Sprintf("(the difference is not shown for more than %d lines)", maxDiffLines)
	}
	text, _ := difflib.GetUnifiedDiffString(difflib.UnifiedDiff{A: a, B: b, Context: 3}) // it writes to memory
	return text
}

func lines(text json.RawMessage) []string {
	var indented, escaped bytes.Buffer
	if err := json.Indent(&indented, text, "", " "); err != nil {
		return []string{string(text)}
	}
	json.HTMLEscape(&escaped, indented.Bytes())
	return difflib.SplitLines(escaped.String())
}
