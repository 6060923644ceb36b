package release

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// spanMark comes between a line of a table and its span.
const spanMark = " @"

// Cut takes the span from the end of a line, in a table that holds several releases. A line that
// only some of them have ends in " @35-", " @-34" or " @35-36". The line must have no line break.
func Cut[T string | []byte](line T) (T, Span) {
	tail := string(line[max(0, len(line)-len(" @100-100")):])
	_, ends, ok := strings.Cut(tail, spanMark)
	if !ok {
		return line, Span{}
	}
	var span Span
	since, until, _ := strings.Cut(ends, "-")
	span.Since, _ = strconv.Atoi(since) // an open end is empty
	span.Until, _ = strconv.Atoi(until)
	return line[:len(line)-len(spanMark)-len(ends)], span
}

// Lines yields what [Cut] makes of each line of a table.
func Lines(table string) iter.Seq2[Span, string] {
	return func(yield func(Span, string) bool) {
		for line := range strings.Lines(table) {
			if line, span := Cut(strings.TrimRight(line, "\r\n")); !yield(span, line) {
				return
			}
		}
	}
}

// Merge returns the table from which [Lines] gives each of [All] its own lines, in their order.
func Merge(linesOf func(Release) []string) string {
	type spanned struct {
		text string
		Span
	}
	var merged []spanned
	for _, r := range All() {
		next := 0
		for _, text := range linesOf(r) {
			if i := slices.IndexFunc(merged[next:], func(l spanned) bool { return l.text == text && l.Until == r.Minor-1 }); i >= 0 {
				next += i
				merged[next].Until = r.Minor
			} else {
				merged = slices.Insert(merged, next, spanned{text, Span{r.Minor, r.Minor}})
			}
			next++
		}
	}
	end := func(minor int, open Release) string {
		if minor == open.Minor {
			return ""
		}
		return strconv.Itoa(minor)
	}
	var table strings.Builder
	for _, l := range merged {
		table.WriteString(l.text)
		if since, until := end(l.Since, All()[0]), end(l.Until, Newest()); since != "" || until != "" {
			fmt.Fprintf(&table, "%s%s-%s", spanMark, since, until)
		}
		table.WriteByte('\n')
	}
	return table.String()
}
