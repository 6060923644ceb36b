package history

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/internal/state/store"
)

// The page gets its data as JSON, in which no character can end the element, and shows it only through textContent.
var (
	//go:embed timeline.html
	timelineHTML string
	//go:embed timeline.css
	timelineCSS string
	//go:embed timeline.js
	timelineJS string
)

// The bounds of a page.
const (
	// maxObjectBytes is for the objects that are shown whole, the latest first. The others show their diff.
	maxObjectBytes = 4 << 20
	maxDifferences = 100
	maxValue       = 2000
)

type timeline struct {
	Title    string
	Dropped  int
	Findings []finding
	Rows     []row
}

// A row is a record as the page shows it.
type row struct {
	Number       int
	Time, Author string
	// Sort is read, lease, event, noop, create, update, delete, refused, note or waiting.
	Sort                  string
	BuiltIn, Fault        bool         `json:",omitzero"`
	Verb, Object, Outcome string       `json:",omitzero"`
	Key                   string       `json:",omitzero"` // the object without its subresource
	Code                  int          `json:",omitzero"`
	Error, YAML           string       `json:",omitzero"`
	Diff                  []Difference `json:",omitzero"`
	DifferencesLeftOut    int          `json:",omitzero"`
}

// WriteTimeline writes the history as one HTML page that loads nothing else.
func (l *Log) WriteTimeline(w io.Writer, title string) error {
	l.mu.Lock()
	records, waiting := l.since(0), l.unanswered()
	page := timeline{Title: printable(title), Dropped: l.count - len(records), Findings: slices.Clone(l.findings), Rows: make([]row, len(records))}
	l.mu.Unlock()

	room := maxObjectBytes
	for i, r := range slices.Backward(records) {
		page.Rows[i] = l.rowOf(&r)
		if e := cmp.Or(r.After, r.Before); e != nil && len(e.Data) <= room && !r.renewal() {
			room -= len(e.Data)
			page.Rows[i].YAML = yamlOf(e)
		}
	}
	for _, r := range waiting {
		unanswered := l.rowOf(&r)
		unanswered.Sort, unanswered.Outcome = "waiting", "no reply yet"
		page.Rows = append(page.Rows, unanswered)
	}
	data, err := json.Marshal(page)
	if err != nil {
		return err
	}
	_, err = strings.NewReplacer("{{style}}", timelineCSS, "{{script}}", timelineJS, "{{data}}", string(data)).WriteString(w, timelineHTML)
	return err
}

func (l *Log) rowOf(r *Record) row {
	shown := row{Number: r.Number, Time: l.clock(r.Time), Author: printable(r.Author), Sort: r.sort(), BuiltIn: r.BuiltIn, Fault: r.Fault}
	if r.Note != "" {
		shown.Outcome = printable(r.Note)
		return shown
	}
	shown.Verb, shown.Object, shown.Key = printable(r.Verb), printable(r.object()), printable((&Record{Key: r.Key}).object())
	shown.Code, shown.Error, shown.Outcome = r.Code, r.Error, strings.TrimPrefix(r.outcome(), ": ")
	if r.Key.Resource == events && r.After != nil {
		shown.Outcome = printable(r.eventText())
	}
	differences := r.Diff()
	shown.DifferencesLeftOut = max(0, len(differences)-maxDifferences)
	for _, d := range differences[:len(differences)-shown.DifferencesLeftOut] {
		shown.Diff = append(shown.Diff, d.shortened(maxValue, maxValue))
	}
	return shown
}

func (r *Record) sort() string {
	switch {
	case r.Note != "":
		return "note"
	case r.refused():
		return "refused"
	case r.renewal():
		return "lease"
	case !r.isWrite():
		return "read"
	case r.Key.Resource == events:
		return "event"
	case !r.Changed():
		return "noop"
	case r.deletion():
		return "delete"
	case r.Before == nil:
		return "create"
	}
	return "update"
}

func yamlOf(e *store.Entry) string {
	object := objectOf(e)
	if e.Key.Resource == secrets {
		hide(nil, object)
	}
	text, _ := yaml.Marshal(object) // an object that YAML cannot hold shows only its diff
	lines := strings.Split(string(text), "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}
