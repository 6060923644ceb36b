// Package outcome tells whether a run with a fault has come to the same end as the calm runs.
//
// No two runs leave the same bytes. What is known to differ, such as UIDs, times and addresses, is masked. The rest is
// learned: calm runs differ in their seeds, clocks and revisions, and a word of a name or a value of a field that
// differs among them is taken for chance. Objects whose names differ only in such words are compared as one group.
package outcome

import (
	"cmp"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/internal/testkit/history"
	"github.com/coracle-k8s/coracle/storage"
)

// A Sample is a server's state at one moment, and the changes that have led to it. It never changes.
type Sample struct {
	state   *store.Snapshot
	changes []history.Record
}

// NewSample takes the state, and all records up to it.
func NewSample(state *store.Snapshot, records []history.Record) *Sample {
	return &Sample{state, slices.DeleteFunc(records, func(r history.Record) bool { return !r.Changed() || Incidental(r.Key.Resource) })}
}

// Incidental reports whether a resource records the course of a run, rather than its result.
func Incidental(resource string) bool {
	return resource == "events" || resource == "events.events.k8s.io" || resource == "leases.coordination.k8s.io"
}

// bookkeeping reports whether a resource is one in which the server's own controllers keep what follows from other objects.
func bookkeeping(resource string) bool {
	return slices.Contains([]string{
		"replicasets.apps", "controllerrevisions.apps", "endpoints", "endpointslices.discovery.k8s.io", "ipaddresses.networking.k8s.io",
	}, resource)
}

// Names returns those of the objects that have changed.
func (s *Sample) Names() (names []Name) {
	for _, r := range s.changes {
		names = append(names, NameOf(cmp.Or(r.After, r.Before)))
	}
	return names
}

// Has reports whether there is an object whose name has a pattern.
func (s *Sample) Has(pattern Name, names Names) bool {
	for e := range s.state.Range(pattern.Resource, "", storage.Key{}) {
		if names.Of(NameOf(e)) == pattern {
			return true
		}
	}
	return false
}

// A view is a Sample with the calm runs' names applied.
type view struct {
	groups map[Name][]*store.Entry
	// changed has an object, which may be gone, for each group that has changed.
	changed map[Name]*store.Entry
	// ids has a mask for each UID and address that is or was an object's.
	ids map[string]string
	// chanceWords are those that a star stands for in some object's name.
	chanceWords map[string]bool
	deeds       map[deed]int
}

func newView(s *Sample, names Names) *view {
	v := &view{groups: map[Name][]*store.Entry{}, changed: map[Name]*store.Entry{}, ids: map[string]string{}, chanceWords: map[string]bool{}}
	for _, r := range s.changes {
		e := cmp.Or(r.After, r.Before)
		name := v.note(e, names, " of a deleted object>")
		if !r.BuiltIn || !bookkeeping(name.Resource) {
			v.changed[name] = e
		}
	}
	for resource := range s.state.Resources() {
		if Incidental(resource) {
			continue
		}
		for e := range s.state.Range(resource, "", storage.Key{}) {
			name := v.note(e, names, ">")
			v.groups[name] = append(v.groups[name], e)
		}
	}
	v.deeds = countDeeds(s.changes, names)
	return v
}

// note learns what stands for an object in others, and returns its group. The tail ends the masks.
func (v *view) note(e *store.Entry, names Names, tail string) Name {
	name := names.Of(NameOf(e))
	v.ids[e.UID()] = "<UID" + tail
	switch e.Key.Resource {
	case "pods":
		v.noteAddress(jsonx.ValueAt(e.Data, "status", "podIP"), tail)
	case "services":
		v.noteAddress(jsonx.ValueAt(e.Data, "spec", "clusterIP"), tail)
	case "nodes":
		v.ids[e.Key.Name] = "<node>"
	}
	if strings.Contains(name.Object, "*") {
		const shortest = 5 // a shorter word may well be in a value for another reason
		for word := range strings.FieldsFuncSeq(e.Key.Namespace+"/"+e.Key.Name, separates) {
			if len(word) >= shortest && !strings.Contains(name.Object, word) {
				v.chanceWords[word] = true
			}
		}
	}
	return name
}

func (v *view) noteAddress(value any, tail string) {
	if address, ok := value.(string); ok {
		v.ids[address] = "<address" + tail
	}
}
