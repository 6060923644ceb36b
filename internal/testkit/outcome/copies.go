package outcome

import (
	"slices"
	"strings"
)

// A copied is a random value, such as a password, that another field holds in every calm run. Each of the two
// may be anything, but they must agree.
type copied struct{ from, to place }

type place struct {
	name Name
	path string
}

// maxCopies bounds the search among fields that hold random values, which compares each with each.
const maxCopies = 500

func (b *Baseline) learnCopies() (copies []copied) {
	var places []place
	for name := range b.changed {
		x := b.expect(name)
		for path, f := range x.fields {
			// With one object in every sample, the samples of all fields are in step.
			if f.free && x.count == (span{1, 1}) && !slices.ContainsFunc(f.samples, func(values []string) bool { return len(values) != 1 }) {
				places = append(places, place{name, path})
			}
		}
	}
	slices.SortFunc(places, func(a, b place) int { return strings.Compare(a.name.String()+a.path, b.name.String()+b.path) })
	places = places[:min(len(places), maxCopies)]
	samples := func(p place) [][]string { return b.expect(p.name).fields[p.path].samples }
	for _, from := range places {
		if from.name.Resource != "secrets" && !slices.ContainsFunc(samples(from), looksRandom) {
			continue
		}
		for _, to := range places {
			if to != from && slices.EqualFunc(samples(from), samples(to), isHeldBy) {
				copies = append(copies, copied{from, to})
			}
		}
	}
	return copies
}

// looksRandom tells a token or a hash from a time in some unusual format.
func looksRandom(values []string) bool {
	return !strings.ContainsAny(values[0], " :") && strings.ContainsFunc(values[0], func(c rune) bool { return c >= 'a' && c <= 'z' })
}

func isHeldBy(from, to []string) bool {
	const shortest = 6
	value := strings.Trim(from[0], `"`)
	return len(value) >= shortest && strings.Contains(to[0], value)
}

func (c copied) brokenIn(values map[Name]fields) bool {
	from, to := values[c.from.name][c.from.path], values[c.to.name][c.to.path]
	return len(from) == 1 && len(to) == 1 && !strings.Contains(to[0], strings.Trim(from[0], `"`))
}
