// Package history records what happens in a test's server: each change, and each request that made none.
// From that it tells when all is quiet, finds hot loops, checks invariants, and explains a failed test.
//
// A record refers to the Store's own entries, so keeping one copies nothing, and a diff is made only when it is asked for.
// Commits take turns. That gives the records the order of the revisions, and an invariant the state as of each change.
package history

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/internal/testkit/bubble"
	"github.com/coracle-k8s/coracle/storage"
)

// Options describe a Log.
type Options struct {
	// Fail is told of a hot loop or a broken invariant, in one of the server's goroutines.
	Fail func(error)
	// AllowHotLoops switches off the guard that acts outside Settle.
	AllowHotLoops bool
	// ExceptUser is one whose requests are not recorded.
	ExceptUser string
}

// A Log is the history of one server, which needs its Part and its Wrap.
type Log struct {
	options Options
	began   time.Time
	// virtual says that the server runs in a synctest bubble.
	virtual bool
	engine  *engine.Engine

	// turn is held during a commit. It is a channel since a Backend may wait. It guards invariants.
	turn       chan struct{}
	invariants []*invariant

	mu sync.Mutex // guards the fields below, and the records and requests in them
	// Each sort of record has its own bound, so that a flood of one does not push out the others.
	routine, writes, notable shelf
	count                    int
	open                     map[*request]bool
	lastChange               time.Time
	guard                    guard
	findings                 []finding
}

// New returns an empty Log.
func New(o Options) *Log {
	return &Log{options: o, virtual: bubble.ID() != "", turn: make(chan struct{}, 1), open: map[*request]bool{}}
}

// Part makes the Log the witness of a server's writes.
func (l *Log) Part(env *part.Env) part.Part {
	if !env.Rehearsal {
		l.engine, l.began, env.Witness = env.Engine, time.Now(), l
	}
	return part.Part{}
}

// Commit implements [engine.Witness].
func (l *Log) Commit(ctx context.Context, author string, w storage.Write) (*store.Entry, error) {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	before := l.engine.Store.Snapshot().Get(w.Key)
	entry, err := l.engine.Store.Commit(ctx, w)
	if err != nil || author == waker {
		return entry, err
	}
	r := &Record{Author: partName(author), BuiltIn: true, Verb: "update", Key: entry.Key, Before: before}
	if w.Value != nil {
		r.After = entry
	}
	change, loop := l.addChange(r, requestBehind(ctx, author, w.Key))
	if loop != nil {
		l.options.Fail(l.found(loop, change.Number))
	}
	l.checkInvariants(change)
	return entry, nil
}

// applier is the author of what the test writes with the server's Apply.
const applier = "apply"

// addChange completes the record of a change, which a request may have made. It returns a copy, and any hot loop that it reveals.
func (l *Log) addChange(r *Record, by *request) (Record, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	from := fromServer
	if r.Author == applier {
		from = fromTest
	}
	switch {
	case by != nil:
		r.Author, r.BuiltIn, r.Verb, r.Subresource, r.Fault = by.Author, false, by.Verb, by.Subresource, by.Fault
		by.changes, from = append(by.changes, r), by.from
	case r.Before == nil:
		r.Verb = "create"
	case r.After == nil || r.After.Terminating() && !r.Before.Terminating():
		r.Verb = "delete"
	}
	l.add(r)
	if !r.renewal() {
		l.lastChange = r.Time
	}
	return *r, l.lookForLoop(r, from)
}

// partName gives one name to the writes that kinds and admission plugins make on the side.
func partName(author string) string {
	if author == "kind" || author == "admission" {
		return "apiserver"
	}
	return author
}

// Refused implements [engine.Witness].
func (l *Log) Refused(author string, w *engine.Write, err error) {
	if !control.Refused(err) {
		return
	}
	s := status.Of(err)
	r := &Record{
		Author: partName(author), BuiltIn: true, Verb: "update", Subresource: w.Subresource, Code: int(s.Code), Error: shorten(s.Message, maxError),
		Key: storage.Key{Resource: qualified(w.Resource, w.Group), Namespace: w.Namespace, Name: w.Name},
	}
	switch w.Change.(type) {
	case nil:
		r.Verb = "delete"
	case engine.Create:
		r.Verb = "create"
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.add(r)
}

func qualified(resource, group string) string { return strings.TrimSuffix(resource+"."+group, ".") }

// Note records something that happened to an author, such as "killed".
func (l *Log) Note(author, text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.add(&Record{Author: author, Note: text})
}

// A finding is a failure that the Log has found, with the number of the record that shows it.
type finding struct {
	Text   string
	Number int
}

// found keeps an error for the timeline, and returns it. A number of zero stands for the latest record.
func (l *Log) found(err error, number int) error {
	const maxFindings = 20
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.findings) < maxFindings {
		l.findings = append(l.findings, finding{err.Error(), cmp.Or(number, l.count)})
	}
	return err
}

// add needs mu.
func (l *Log) add(r *Record) {
	l.count++
	r.Number, r.Time = l.count, time.Now()
	switch {
	case r.routine():
		l.routine.add(r)
	case r.refused() || r.deletion() || r.Fault || r.Note != "":
		l.notable.add(r)
	default:
		l.writes.add(r)
	}
}

// Clear forgets all records.
func (l *Log) Clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.routine, l.writes, l.notable, l.count = shelf{}, shelf{}, shelf{}, 0
}

// Records returns the records that are kept, in order, and the number of those that are not.
func (l *Log) Records() (records []Record, dropped int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	records = l.since(0)
	return records, l.count - len(records)
}

// since returns the records after the one with a number. It needs mu.
func (l *Log) since(number int) (records []Record) {
	for _, r := range slices.Concat(l.routine.records, l.writes.records, l.notable.records) {
		if r.Number > number {
			records = append(records, *r)
		}
	}
	slices.SortFunc(records, func(a, b Record) int { return cmp.Compare(a.Number, b.Number) })
	return records
}

// The bounds of a shelf. Its bytes are those of the objects and errors that its records hold.
const (
	maxRecords = 20_000
	maxBytes   = 64 << 20
)

// A shelf holds the records of one sort. When it is full, it keeps the first tenth and the second half.
type shelf struct {
	records []*Record
	bytes   int
}

func (s *shelf) add(r *Record) {
	s.records, s.bytes = append(s.records, r), s.bytes+r.size()
	for n := len(s.records); n > maxRecords || s.bytes > maxBytes; n = len(s.records) {
		from, to := n/10, (n+1)/2
		for _, dropped := range s.records[from:to] {
			s.bytes -= dropped.size()
		}
		s.records = slices.Delete(s.records, from, to)
	}
}

// size does not change once the record is on a shelf.
func (r *Record) size() int {
	size := len(r.Key.Resource) + len(r.Key.Namespace) + len(r.Key.Name) + len(r.Subresource)
	if !r.Changed() {
		return size + len(r.Error)
	}
	for _, e := range [...]*store.Entry{r.Before, r.After} {
		if e != nil {
			size += len(e.Data)
		}
	}
	return size
}
