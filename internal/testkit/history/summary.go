package history

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A group is the records that one line stands for.
type group struct {
	// latest is the one that the line shows.
	latest Record
	times  int
	// several says that the records are about several objects with generated names.
	several bool
}

// fold joins the records in which one author does the same to one object, or to those of one generateName, with the same reply.
// The groups are in the order of their latest records.
func fold(records []Record) (groups []group) {
	type alike struct {
		action string
		code   int
		// number keeps a program's starts and ends apart.
		number int
		// changed and gone tell an update from one that did nothing, and from one that let go of the object.
		fault, changed, gone bool
	}
	places := map[alike]int{}
	for _, r := range records {
		key := alike{r.actionOn(r.family()), r.Code, 0, r.Fault, r.Changed(), r.After == nil}
		if r.Key.Resource == "" {
			key.number = r.Number
		}
		i, ok := places[key]
		if !ok {
			i, places[key], groups = len(groups), len(groups), append(groups, group{latest: r})
		}
		g := &groups[i]
		g.latest, g.times, g.several = r, g.times+1, g.several || g.latest.Key != r.Key
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(a.latest.Number, b.latest.Number) })
	return groups
}

// clock gives a time as the time since the server started.
func (l *Log) clock(t time.Time) string { return t.Sub(l.began).Round(time.Millisecond).String() }

// Line is a record's String after its time.
func (l *Log) Line(r Record) string { return l.line(group{latest: r, times: 1}) }

func (l *Log) line(g group) string {
	r := &g.latest
	action := r.action()
	if g.several {
		action = r.actionOn(r.family())
	}
	if g.times > 1 {
		action += fmt.Sprintf(" (%d times)", g.times)
	}
	return fmt.Sprintf("%9s  %s%s", l.clock(r.Time), action, r.outcome())
}

// lines gives the lines of some of the first groups and some of the last.
func (l *Log) lines(groups []group, first, last int) (lines []string) {
	for i, g := range groups {
		switch {
		case i < first || i >= len(groups)-last:
			lines = append(lines, l.line(g))
		case i == first:
			lines = append(lines, fmt.Sprintf("%9s  %d more", "…", len(groups)-first-last))
		}
	}
	return lines
}

// Summary is the log of a test that has failed: a few dozen lines, with the likeliest causes first.
func (l *Log) Summary() string {
	records, dropped := l.Records()
	var refused, conflicts, deleted, warnings, writes, builtIn []Record
	routine := 0
	for _, r := range records {
		switch {
		case r.refused() && r.Code == http.StatusConflict && !r.Fault:
			conflicts = append(conflicts, r)
		case r.refused() || r.Fault:
			refused = append(refused, r)
		case r.Key.Resource == events && r.Changed():
			if r.After != nil && jsonx.ValueAt(r.After.Data, "type") == "Warning" {
				warnings = append(warnings, Record{Number: r.Number, Time: r.Time, Author: r.Author, Key: r.Key, Note: r.eventText()})
			}
		case r.deletion():
			deleted = append(deleted, r)
		case r.routine():
			routine++
		case r.BuiltIn:
			builtIn = append(builtIn, r)
		default:
			writes = append(writes, r)
		}
	}
	text := []string{fmt.Sprintf("the server's history has %d records, of which %d are reads and lease renewals", len(records), routine)}
	if dropped > 0 {
		text[0] += fmt.Sprintf("; %d more were dropped", dropped)
	}
	section := func(title string, records []Record, first, last int) {
		if len(records) > 0 {
			text = append(append(text, title), l.lines(fold(records), first, last)...)
		}
	}
	section("refusals and faults:", refused, 5, 10)
	section("deletions:", deleted, 3, 7)
	section("conflicts:", conflicts, 0, 5)
	section("warning events:", warnings, 0, 5)
	section("the clients' other writes:", writes, 0, 20)
	section("the server's own writes:", builtIn, 0, 8)
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, r := range l.unanswered() {
		if i < 5 {
			text = append(text, fmt.Sprintf("no reply since %s: %s", l.clock(r.Time), r.action()))
		}
	}
	return strings.Join(text, "\n")
}

// eventText says what a stored Event tells.
func (r *Record) eventText() string {
	event := objectOf(r.After)
	about := jsonx.Map(event, "involvedObject")
	return shorten(fmt.Sprintf("%s %s: %s: %s", jsonx.String(about, "kind"), jsonx.String(about, "name"), jsonx.String(event, "reason"), jsonx.String(event, "message")), 300)
}
