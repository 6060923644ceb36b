package outcome

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A copied is a random value, such as a password, that another field holds in every calm run. Each of the two
// may be anything, but they must agree.
type copied struct {
	from, to place
	form     form
}

// A form is a way in which programs write a value down.
type form struct {
	name string // such as "the hash of "
	of   func(value string) string
}

func forms() []form {
	return []form{
		{"", func(value string) string { return value }},
		{"the base64 of ", func(value string) string { return base64.StdEncoding.EncodeToString([]byte(value)) }},
		{"the hash of ", func(value string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(value))) }},
	}
}

// isHeldBy takes the single values of two fields.
func (f form) isHeldBy(from, to []string) bool {
	value, _ := strconv.Unquote(from[0]) // a number is left out as empty
	holder, _ := strconv.Unquote(to[0])
	const shortest = 6
	return len(value) >= shortest && strings.Contains(holder, f.of(value))
}

type place struct {
	name Name
	path string
}

// maxCopies bounds the search among fields that hold random values, which compares each with each.
const maxCopies = 200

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
			for _, form := range forms() {
				if to != from && slices.EqualFunc(samples(from), samples(to), form.isHeldBy) {
					copies = append(copies, copied{from, to, form})
				}
			}
		}
	}
	return copies
}

// looksRandom tells a token or a hash from a mask, and from a time in some unusual format.
func looksRandom(values []string) bool {
	return !strings.ContainsAny(values[0], " :<") && strings.ContainsFunc(values[0], func(c rune) bool { return c >= 'a' && c <= 'z' })
}

func (c copied) brokenIn(values map[Name]fields) bool {
	from, to := values[c.from.name][c.from.path], values[c.to.name][c.to.path]
	return len(from) == 1 && len(to) == 1 && !c.form.isHeldBy(from, to)
}
