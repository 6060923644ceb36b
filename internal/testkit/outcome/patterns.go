package outcome

import (
	"regexp"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// patterns know which words of some names are there by chance: those that not every calm run has.
type patterns struct {
	common map[string]bool // the words
	known  map[string]bool // the calm runs' names, with a star for each other word
}

func learnPatterns(runs [][]string) *patterns {
	counts := map[string]int{}
	for i, names := range runs {
		for _, name := range names {
			for word := range strings.FieldsFuncSeq(name, separates) {
				if counts[word] == i {
					counts[word]++
				}
			}
		}
	}
	p := &patterns{common: map[string]bool{}, known: map[string]bool{}}
	for word, count := range counts {
		p.common[word] = count == len(runs)
	}
	for _, names := range runs {
		for _, name := range names {
			p.known[p.blur(name)] = true
		}
	}
	return p
}

// of returns a name's pattern, or the name itself if no calm run has one like it.
func (p *patterns) of(name string) string {
	if p == nil || p.known[name] {
		return name
	}
	if pattern := p.blur(name); p.known[pattern] {
		return pattern
	}
	return name
}

// starsAndNumbers is a star with the numbers beside it, which may be the parts of a date that happen to be the same.
var starsAndNumbers = regexp.MustCompile(`(\b\d+[-:])*\*([-:](\*|\d+\b))*`)

func (p *patterns) blur(name string) string {
	blurred := starWords(name, func(word string) bool { return !p.common[word] })
	if blurred == name {
		return name
	}
	return starsAndNumbers.ReplaceAllString(blurred, "*")
}

func separates(c rune) bool {
	return (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z')
}

// starWords puts a star in place of the chosen words.
func starWords(text string, chosen func(word string) bool) string {
	var out []byte
	copied, start := 0, 0
	for i := 0; i <= len(text); i++ {
		if i < len(text) && !separates(rune(text[i])) {
			continue
		}
		if i > start && chosen(text[start:i]) {
			out, copied = append(append(out, text[copied:start]...), '*'), i
		}
		start = i + 1
	}
	if copied == 0 {
		return text
	}
	return string(out) + text[copied:]
}

// A Name is an object's, as far as it does not depend on chance.
type Name struct {
	// Resource is like "jobs.batch", and Object like "shop/backup-*".
	Resource, Object string
}

// Plural is the resource without its group.
func (n Name) Plural() string {
	plural, _, _ := strings.Cut(n.Resource, ".")
	return plural
}

func (n Name) String() string { return strings.TrimSpace(n.Plural() + " " + n.Object) }

// NameAt returns the name of the object at a key, with a star for the end that the server has generated or will.
func NameAt(key storage.Key, generateName string) Name {
	const generated, longestPrefix = 5, 58
	prefix := generateName[:min(len(generateName), longestPrefix)]
	if prefix != "" && (key.Name == "" || len(key.Name) == len(prefix)+generated && strings.HasPrefix(key.Name, prefix)) {
		key.Name = prefix + "*"
	}
	return Name{key.Resource, strings.Trim(key.Namespace+"/"+key.Name, "/")}
}

// NameOf is [NameAt] for a stored object.
func NameOf(e *store.Entry) Name {
	prefix, _ := jsonx.ValueAt(e.Data, "metadata", "generateName").(string)
	return NameAt(e.Key, prefix)
}

// Names has the patterns of each resource's names. It never changes.
type Names struct{ byResource map[string]*patterns }

// LearnNames takes the names that each of some calm runs has used.
func LearnNames(runs [][]Name) Names {
	lists := map[string][][]string{}
	for i, names := range runs {
		for _, name := range names {
			if lists[name.Resource] == nil {
				lists[name.Resource] = make([][]string, len(runs))
			}
			lists[name.Resource][i] = append(lists[name.Resource][i], name.Object)
		}
	}
	n := Names{map[string]*patterns{}}
	for resource, runs := range lists {
		// A run that has no such object says nothing about how they are named.
		n.byResource[resource] = learnPatterns(slices.DeleteFunc(runs, func(names []string) bool { return names == nil }))
	}
	return n
}

// Of puts a star in place of what a program or a test has chosen by chance.
func (n Names) Of(name Name) Name {
	return Name{name.Resource, n.byResource[name.Resource].of(name.Object)}
}
