package outcome

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A span is the least and the greatest of some counts.
type span struct{ least, most int }

func emptySpan() span { return span{least: math.MaxInt} }

func (s *span) add(n int) { s.least, s.most = min(s.least, n), max(s.most, n) }

func (s span) has(n int) bool { return s.least <= n && n <= s.most }

func (s span) String() string {
	if s.least == s.most {
		return strconv.Itoa(s.least)
	}
	return fmt.Sprintf("%d to %d", s.least, s.most)
}

// An expectation is what the calm runs have in one group.
type expectation struct {
	count  span
	paths  *patterns
	fields map[string]*field
}

// A field is what the calm runs have at one path.
type field struct {
	// samples has the sorted values of each sample that has the group.
	samples [][]string
	// free says that the values differ so much that any will do.
	free bool
}

func (b *Baseline) learn(name Name) *expectation {
	x := &expectation{count: emptySpan(), fields: map[string]*field{}}
	var samples []fields
	var paths [][]string
	for _, run := range b.runs {
		var pathsOfRun []string
		for _, v := range run {
			x.count.add(len(v.groups[name]))
			if len(v.groups[name]) > 0 {
				f := v.fieldsOf(name)
				samples, pathsOfRun = append(samples, f), slices.AppendSeq(pathsOfRun, maps.Keys(f))
			}
		}
		if pathsOfRun != nil {
			paths = append(paths, pathsOfRun)
		}
	}
	x.paths = learnPatterns(paths)
	for i, f := range samples {
		for path, values := range x.blur(f) {
			if x.fields[path] == nil {
				x.fields[path] = &field{samples: make([][]string, len(samples))}
			}
			x.fields[path].samples[i] = values
		}
	}
	for _, f := range x.fields {
		f.free = f.varies()
	}
	if b.restarted != nil {
		x.freeCounters(x.blur(b.restarted.fieldsOf(name)))
	}
	return x
}

// blur applies the patterns of the paths, since a map's keys and the names in a list may be chosen by chance too.
func (x *expectation) blur(f fields) fields {
	blurred := make(fields, len(f))
	for path, values := range f {
		path = x.paths.of(path)
		blurred[path] = append(blurred[path], values...)
		slices.Sort(blurred[path])
	}
	return blurred
}

// varies is true of numbers that differ at all. A text may have two values, like a phase that moves on, before any is taken for right.
// A time varies too, although it is masked, so a word like "unknown" may stand in its place.
func (f *field) varies() bool {
	distinct, numbers := map[string]bool{}, true
	for _, values := range f.samples {
		if values != nil {
			distinct[strings.Join(slices.Compact(slices.Clone(values)), ",")], numbers = true, numbers && areNumbers(values)
		}
	}
	return len(distinct) > 2 || len(distinct) == 2 && numbers || distinct[`"<time>"`]
}

func areNumbers(values []string) bool {
	return !slices.ContainsFunc(values, func(value string) bool {
		_, err := strconv.ParseFloat(strings.Trim(value, `"`), 64)
		return err != nil
	})
}

// freeCounters lets a number in a status or an annotation have any value if a mere restart changes it: it counts the program's work.
func (x *expectation) freeCounters(restarted fields) {
	for path, values := range restarted {
		f := x.fields[path]
		if f != nil && areNumbers(values) && !f.allows(values) && (strings.HasPrefix(path, ".status") || strings.HasPrefix(path, ".metadata.annotations")) {
			f.free = true
		}
	}
}

func (f *field) allows(values []string) bool {
	count := emptySpan()
	for _, sample := range f.samples {
		if slices.Equal(sample, values) {
			return true
		}
		count.add(len(sample))
	}
	switch {
	case f.free:
		empty := func(values []string) bool { return slices.Contains(values, `""`) }
		return count.has(len(values)) && (!empty(values) || slices.ContainsFunc(f.samples, empty))
	case count.least == count.most:
		return false
	}
	// The number of items varies, so a number between those of the samples will do, with values that they have.
	all := slices.Concat(f.samples...)
	return count.has(len(values)) && !slices.ContainsFunc(values, func(value string) bool { return !slices.Contains(all, value) })
}

// differences compares the fields of a group that has the right number of objects. It returns a text for each path.
func (x *expectation) differences(got fields, secret bool) map[string]string {
	texts := map[string]string{}
	describe := func(path string, calm []string) {
		hidden := secret && (strings.HasPrefix(path, ".data") || strings.HasPrefix(path, ".metadata.annotations"))
		texts[path] = fmt.Sprintf("is %s, a calm run has %s", show(got[path], hidden), show(calm, hidden))
	}
	for path, f := range x.fields {
		if !f.allows(got[path]) {
			describe(path, f.samples[0])
		}
	}
	for path := range got {
		if x.fields[path] == nil && !x.inFalseCondition(path, got) {
			describe(path, nil)
		}
	}
	for path := range texts {
		condition, isStatus := strings.CutSuffix(path, "].status")
		if isStatus && (got[path] == nil || x.fields[path] == nil) { // one line will do for a condition that only one side has
			maps.DeleteFunc(texts, func(other, _ string) bool { return other != path && strings.HasPrefix(other, condition+"].") })
		}
	}
	if texts[deleted] != "" && got[deleted] != nil {
		delete(texts, ".metadata.deletionGracePeriodSeconds")
		texts[deleted] = "is set: it is being deleted, and in a calm run it is not"
	}
	return texts
}

const deleted = ".metadata.deletionTimestamp"

// inFalseCondition reports whether a path is in a condition that calm runs lack and that is False, which says the same.
func (x *expectation) inFalseCondition(path string, got fields) bool {
	condition, _, _ := strings.Cut(path, "].")
	status := condition + "].status"
	return strings.HasPrefix(path, ".status.conditions[") && x.fields[status] == nil && slices.Equal(got[status], []string{`"False"`})
}

func show(values []string, hidden bool) string {
	const longest = 120
	text := strings.Join(values, ", ")
	switch {
	case len(values) == 0:
		return "(none)"
	case hidden:
		return fmt.Sprintf("(hidden %.3x)", sha256.Sum256([]byte(text)))
	case len(text) > longest:
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return text
}
