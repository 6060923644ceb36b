package outcome

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// A Calm is what the calm runs have shown at one place in a scenario.
type Calm struct {
	// Runs has one or more samples of each run.
	Runs [][]*Sample
	// Restarted, if not nil, was taken after the programs of a calm run were restarted.
	Restarted *Sample
}

// A Baseline compares samples with a Calm. It is safe for concurrent use.
type Baseline struct {
	names     Names
	ignored   []Exception
	runs      [][]*view
	restarted *view
	changed   map[Name]*store.Entry
	deeds     map[deed]int // the most of any sample
	copies    []copied

	mu           sync.Mutex
	expectations map[Name]*expectation // guarded by mu
}

// NewBaseline needs at least one sample.
func NewBaseline(calm Calm, names Names, ignored []Exception) *Baseline {
	b := &Baseline{names: names, ignored: ignored, changed: map[Name]*store.Entry{}, deeds: map[deed]int{}, expectations: map[Name]*expectation{}}
	for _, samples := range calm.Runs {
		var views []*view
		for _, s := range samples {
			v := newView(s, names)
			views = append(views, v)
			maps.Copy(b.changed, v.changed)
			for d, count := range v.deeds {
				b.deeds[d] = max(b.deeds[d], count)
			}
		}
		b.runs = append(b.runs, views)
	}
	if calm.Restarted != nil {
		b.restarted = newView(calm.Restarted, names)
	}
	b.copies = b.learnCopies()
	return b
}

func (b *Baseline) expect(name Name) *expectation {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.expectations[name] == nil {
		b.expectations[name] = b.learn(name)
	}
	return b.expectations[name]
}

// A finding is one difference. Those of a lower rank are likelier to be the cause of the others.
type finding struct {
	rank int
	name Name
	path string
	text string
}

// The ranks of findings. Those about Pods and volumes, which mostly follow from others, come after all of these.
const (
	wrongCount = iota
	wrongDeed
	wrongField
	ranks
)

// Compare returns a line for each way in which a sample differs from the calm runs, with the likeliest cause first.
// If the sample's program has been shown the past, replayed excuses it for the objects that it has made and taken back.
func (b *Baseline) Compare(s *Sample, replayed bool) []string {
	v := newView(s, b.names)
	changed := maps.Clone(b.changed)
	maps.Copy(changed, v.changed)
	var findings []finding
	values := map[Name]fields{}
	for name, example := range changed {
		x, count := b.expect(name), len(v.groups[name])
		if !x.count.has(count) {
			findings = append(findings, finding{wrongCount, name, "", describeCount(name, example, count, x.count)})
		} else if count > 0 {
			values[name] = x.blur(v.fieldsOf(name))
			for path, text := range x.differences(values[name], name.Resource == "secrets") {
				if !x.inSkippedCondition(path, values[name]) {
					findings = append(findings, finding{wrongField, name, path, fmt.Sprintf("%s: %s %s", name, path, text)})
				}
			}
		}
	}
	for d, count := range v.deeds {
		if count > b.deeds[d] && changed[d.name] != nil && (!replayed || len(v.groups[d.name]) > 0) {
			findings = append(findings, b.describeDeed(d, count, values[d.name] != nil || len(v.groups[d.name]) == 0)...)
		}
	}
	for _, c := range b.copies {
		if c.brokenIn(values) && !b.ignores(c.from.name, c.from.path) {
			text := fmt.Sprintf("%s: %s does not hold %s%s of %s, as it does in a calm run", c.to.name, c.to.path, c.form.name, c.from.path, c.from.name)
			findings = append(findings, finding{wrongField, c.to.name, c.to.path, text})
		}
	}
	return b.lines(findings)
}

func (b *Baseline) lines(findings []finding) (lines []string) {
	for i, f := range findings {
		if f.name.Resource == "pods" || f.name.Resource == "persistentvolumes" {
			findings[i].rank += ranks
		}
	}
	slices.SortFunc(findings, func(a, b finding) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.text, b.text)) })
	for _, f := range findings {
		if !b.ignores(f.name, f.path) {
			lines = append(lines, f.text)
		}
	}
	return lines
}

func describeCount(name Name, example *store.Entry, count int, calm span) string {
	switch {
	case count == 0 && calm.most == 1:
		return fmt.Sprintf("%s is missing, a calm run has it", name)
	case calm.most == 0 && !strings.Contains(name.Object, "*"):
		return fmt.Sprintf("%s exists, a calm run does not have it", name)
	}
	kind, _ := jsonx.ValueAt(example.Data, "kind").(string)
	if plural := name.Plural(); count != 1 && len(plural) >= len(kind) && kind != "" {
		kind = kind[:len(kind)-1] + plural[len(kind)-1:] // the plural, in the kind's capitals
	}
	return fmt.Sprintf("%d %s, a calm run has %v (%s)", count, kind, calm, name.Object)
}

// describeDeed returns nothing for what another finding says already, or what has been put right since.
func (b *Baseline) describeDeed(d deed, count int, countIsRight bool) []finding {
	var text string
	switch d.sort {
	case remade:
		text = fmt.Sprintf("%s was deleted and made again %s, in a calm run %s", d.name, often(count), often(b.deeds[d]))
	case jobMade:
		if !countIsRight {
			return nil
		}
		text = fmt.Sprintf("%d Jobs were made, a calm run makes %d (%s)", count, b.deeds[d], d.name.Object)
	case replaced:
		if f := b.expect(d.name).fields[d.path]; f == nil || !f.free {
			return nil
		}
		text = fmt.Sprintf("%s: the random value %s was replaced %s, in a calm run %s", d.name, d.path, often(count), often(b.deeds[d]))
	}
	return []finding{{wrongDeed, d.name, d.path, text}}
}

func often(count int) string {
	if count < 3 {
		return []string{"never", "once", "twice"}[count]
	}
	return fmt.Sprintf("%d times", count)
}

// Unsteady describes the groups whose numbers of objects differ among the calm runs, so that a wrong one may pass.
func (b *Baseline) Unsteady() (lines []string) {
	for name := range b.changed {
		if count := b.expect(name).count; count.least != count.most && !b.ignores(name, "") {
			lines = append(lines, fmt.Sprintf("%v of %s", count, name))
		}
	}
	slices.Sort(lines)
	return lines
}

// An Exception is a resource, a path or both, that is not compared.
type Exception struct{ resource, path string }

// ParseException reads a text like "configmaps", ".status.leader" or "databases .status.leader".
func ParseException(text string) (Exception, error) {
	e := Exception{path: strings.TrimSpace(text)}
	if !strings.HasPrefix(e.path, ".") {
		e.resource, e.path, _ = strings.Cut(e.path, " ")
		e.path = strings.TrimSpace(e.path)
	}
	if e == (Exception{}) || e.path != "" && e.path[0] != '.' || strings.Contains(e.resource, "/") || e.resource != strings.ToLower(e.resource) {
		return e, fmt.Errorf(`%q is not like "configmaps", ".status.leader" or "databases .status.leader"`, text)
	}
	return e, nil
}

func (b *Baseline) ignores(name Name, path string) bool {
	return slices.ContainsFunc(b.ignored, func(e Exception) bool {
		below, within := strings.CutPrefix(path, e.path)
		return (e.resource == "" || e.resource == name.Resource || e.resource == name.Plural()) && within && (below == "" || below[0] == '.' || below[0] == '[')
	})
}
