package job

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// An indexSet is a rising list of intervals that do not touch. Its cost does not depend on how long they are.
type indexSet []interval

// An interval has both of its ends.
type interval struct{ first, last int }

// parseIndexes reads a text such as "1,3-5". It leaves out what is malformed, and the indexes from the limit on.
func parseIndexes(text string, limit int) indexSet {
	var found []interval
	for item := range strings.SplitSeq(text, ",") {
		from, to, _ := strings.Cut(item, "-")
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(cmp.Or(to, from))
		if last = min(last, limit-1); firstErr == nil && lastErr == nil && first <= last {
			found = append(found, interval{first, last})
		}
	}
	return indexSet{}.with(found)
}

// with returns the union of the set and some intervals, which may be in any order.
func (s indexSet) with(more []interval) (union indexSet) {
	all := slices.Concat(s, more)
	slices.SortFunc(all, func(a, b interval) int { return cmp.Compare(a.first, b.first) })
	for _, next := range all {
		if n := len(union) - 1; n >= 0 && next.first <= union[n].last+1 {
			union[n].last = max(union[n].last, next.last)
		} else {
			union = append(union, next)
		}
	}
	return union
}

func (s indexSet) has(index int) bool {
	i, _ := slices.BinarySearchFunc(s, index, func(in interval, index int) int { return cmp.Compare(in.last, index) })
	return i < len(s) && s[i].first <= index
}

func (s indexSet) size() (n int) {
	for _, in := range s {
		n += in.last - in.first + 1
	}
	return n
}

// shared returns how many indexes are in both sets.
func (s indexSet) shared(other indexSet) int { return s.size() - s.with(other).size() + other.size() }

// missing yields the indexes below a limit that the set lacks, in order.
func (s indexSet) missing(limit int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for index, rest := 0, s; index < limit; index++ {
			if len(rest) > 0 && rest[0].first == index {
				index, rest = rest[0].last, rest[1:]
			} else if !yield(index) {
				return
			}
		}
	}
}

// String writes an interval of three or more with a dash, as the real controller does.
func (s indexSet) String() string {
	items := make([]string, len(s))
	for i, in := range s {
		items[i] = strconv.Itoa(in.first)
		if in.last == in.first+1 {
			items[i] += "," + strconv.Itoa(in.last)
		} else if in.last > in.first {
			items[i] += "-" + strconv.Itoa(in.last)
		}
	}
	return strings.Join(items, ",")
}
