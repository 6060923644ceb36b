package history

import (
	"fmt"
	"maps"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// An invariant is a check that must pass after every change. Only one call of it runs at a time.
type invariant struct {
	name     string
	check    func(*State) error
	registry *registry.Registry
	// stored has the stored resource for each name that the check has used. It outlasts the deletion of a CRD.
	stored map[string]string
	// decoded has the objects that the check has read, so that a change costs the decoding of one object.
	decoded map[decodedKey]decoded
}

type decodedKey struct {
	key storage.Key
	as  reflect.Type
}

type decoded struct {
	entry  *store.Entry
	object any
}

// A State is the server's objects just after a change.
type State struct {
	// Change is the zero Record for the state in which the invariant was added.
	Change    Record
	snapshot  *store.Snapshot
	invariant *invariant
	// err is the first mistake of the check in reading the state.
	err error
}

// Always checks an invariant now, and returns its error. If there is none, it checks it after every change until it is broken.
func (l *Log) Always(name string, check func(*State) error) error {
	l.turn <- struct{}{}
	defer func() { <-l.turn }()
	i := &invariant{name: name, check: check, registry: l.engine.Registry, stored: map[string]string{}, decoded: map[decodedKey]decoded{}}
	if err := i.run(Record{}, l.engine.Store.Snapshot()); err != nil {
		return fmt.Errorf("the invariant %q does not hold at the start: %w", name, err)
	}
	l.invariants = append(l.invariants, i)
	return nil
}

// checkInvariants needs the turn.
func (l *Log) checkInvariants(change Record) {
	l.invariants = slices.DeleteFunc(l.invariants, func(i *invariant) bool {
		err := i.run(change, l.engine.Store.Snapshot())
		if err != nil {
			err = fmt.Errorf("the invariant %q is broken: %w\nby this write:\n%s", i.name, err, l.Line(change))
			l.options.Fail(l.found(err, change.Number))
		}
		return err != nil
	})
}

func (i *invariant) run(change Record, snapshot *store.Snapshot) (err error) {
	state := &State{Change: change, snapshot: snapshot, invariant: i}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its check panicked: %v\n%s", cause, debug.Stack())
		}
		if state.err != nil {
			err = state.err
		}
	}()
	if change.After == nil {
		maps.DeleteFunc(i.decoded, func(k decodedKey, _ decoded) bool { return k.key == change.Key })
	}
	return i.check(state)
}

// List returns the objects of a resource, in all namespaces.
func List[T any](s *State, resource string) (objects []T) {
	for e := range s.snapshot.Range(s.resolve(resource), "", storage.Key{}) {
		objects = append(objects, decode[T](s, e))
	}
	return objects
}

// Get returns an object, or nil.
func Get[T any](s *State, resource, namespace, name string) *T {
	e := s.snapshot.Get(storage.Key{Resource: s.resolve(resource), Namespace: namespace, Name: name})
	if e == nil {
		return nil
	}
	return new(decode[T](s, e))
}

func decode[T any](s *State, e *store.Entry) (object T) {
	key := decodedKey{e.Key, reflect.TypeFor[T]()}
	if known := s.invariant.decoded[key]; known.entry == e {
		return known.object.(T)
	}
	if err := utiljson.Unmarshal(e.AppendJSON(nil, e.Revision), &object); err != nil {
		s.fail(fmt.Errorf("%s is no %T: %w", printable((&Record{Key: e.Key}).object()), object, err))
		return object
	}
	s.invariant.decoded[key] = decoded{e, object}
	return object
}

func (s *State) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// resolve finds the stored resource for a plural, with or without its group.
func (s *State) resolve(name string) string {
	i := s.invariant
	if stored, ok := i.stored[name]; ok {
		return stored
	}
	if r := i.registry.FindStored(s.snapshot, name); r != nil {
		i.stored[name] = r.Stored
		return r.Stored
	}
	var found []string
	for _, k := range slices.Concat(i.registry.Static(), i.registry.Catalog(s.snapshot).Custom) {
		if k.Plural == name || qualified(k.Plural, k.Group) == name {
			if r := i.registry.Find(s.snapshot, k.Group, k.Plural); r != nil {
				found = append(found, r.Stored)
			}
		}
	}
	switch len(found) {
	case 0:
		s.fail(fmt.Errorf(`the resource %q is not served: write a plural like "pods" or "deployments.apps", after its CRD is installed`, name))
	case 1:
		i.stored[name] = found[0]
	default:
		s.fail(fmt.Errorf("the resource %q may be %s: add its group", name, strings.Join(found, " or ")))
	}
	return i.stored[name]
}
