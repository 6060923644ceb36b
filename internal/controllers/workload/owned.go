package workload

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// TypeOf returns the apiVersion and the kind of a stored object.
func TypeOf(e *store.Entry) (apiVersion, kindName string) {
	in := jsonx.Scanner{Text: e.Data}
	for name := range in.Members() {
		switch name {
		case "apiVersion":
			apiVersion, _ = in.Value().(string)
		case "kind":
			kindName, _ = in.Value().(string)
		default:
			return apiVersion, kindName
		}
	}
	return apiVersion, kindName
}

// ControllerOf returns the owner that controls an object. Its UID is empty if there is none.
func ControllerOf(e *store.Entry) store.Owner {
	for _, owner := range e.Owners() {
		if owner.Controller {
			return owner
		}
	}
	return store.Owner{}
}

// ControllerRef returns the reference by which an object controls another.
func ControllerRef(owner *store.Entry) metav1.OwnerReference {
	apiVersion, kindName := TypeOf(owner)
	return metav1.OwnerReference{
		APIVersion: apiVersion, Kind: kindName, Name: owner.Key.Name, UID: types.UID(owner.UID()),
		Controller: new(true), BlockOwnerDeletion: new(true),
	}
}

// Generation returns a stored object's metadata.generation.
func Generation(e *store.Entry) int64 {
	in := jsonx.Scanner{Text: e.Data}
	if !in.Seek("metadata", "generation") {
		return 0
	}
	generation, _ := in.Value().(int64)
	return generation
}

// SelectorOf returns the label selector at an object's spec.selector, which for a
// ReplicationController is a plain set of labels. One that is absent or invalid selects nothing.
func SelectorOf(e *store.Entry) labels.Selector {
	type key struct{}
	selector, err := store.Memo(e, key{}, func() (labels.Selector, error) {
		if e.Key.Resource == ReplicationControllers {
			return labels.SelectorFromValidatedSet(Read[corev1.ReplicationController](e).Spec.Selector), nil
		}
		var stated *metav1.LabelSelector
		if err := json.Unmarshal(jsonx.Append(nil, Field(e, "spec", "selector")), &stated); err != nil {
			return nil, err
		}
		return metav1.LabelSelectorAsSelector(stated)
	})
	if err != nil || selector.Empty() {
		return labels.Nothing()
	}
	return selector
}

// A Family indexes the children of one kind of owner, such as the Pods of ReplicaSets. A
// controller that observes all resources passes its calls of Reset and Observe on to it.
type Family struct {
	// Kind and Resource are the owners'.
	Kind, Resource string
	// Children is the resource of what they own.
	Children string
	// Selector returns which children an owner may have. If it is nil, nothing is adopted or released.
	Selector func(owner *store.Entry) labels.Selector
	// Named, unless it is nil, reports whether a child has a name that the owner's children may have.
	Named func(owner, child string) bool
	// Finalizer, unless it is empty, is put on each child that is adopted.
	Finalizer string

	children map[group]map[string]*store.Entry // by name
	// claimed has the selectors of the owners that have nothing to adopt or release, so that Claim need not look.
	claimed map[group]labels.Selector
}

// A group is the children of one owner or, without a UID, the orphans of a namespace.
type group struct{ namespace, uid string }

func childrenOf(owner *store.Entry) group { return group{owner.Key.Namespace, owner.UID()} }

// Reset indexes the children, and queues every owner.
func (f *Family) Reset(s *store.Snapshot, q *control.Queue) {
	f.children, f.claimed = map[group]map[string]*store.Entry{}, map[group]labels.Selector{}
	for e := range s.Range(f.Children, "", storage.Key{}) {
		f.add(e)
	}
	q.AddAll(s, f.Resource)
}

// Observe queues an owner that has changed, whose child has changed, or that may adopt an orphan that has changed.
func (f *Family) Observe(c store.Change, q *control.Queue) {
	switch key := control.KeyOf(c); key.Resource {
	case f.Resource:
		q.Add(key)
		if c.Before != nil && (c.After == nil || Generation(c.Before) != Generation(c.After)) {
			delete(f.claimed, childrenOf(c.Before))
		}
	case f.Children:
		if c.Before != nil {
			f.remove(c.Before)
			f.QueueOwner(c.Before, q)
		}
		if c.After != nil {
			f.add(c.After)
			f.QueueOwner(c.After, q)
			f.queueAdopters(c, q)
		}
	}
}

func (f *Family) groupOf(child *store.Entry) (group, bool) {
	owner := ControllerOf(child)
	return group{child.Key.Namespace, owner.UID}, owner.Kind == f.Kind || owner.UID == "" && f.Selector != nil
}

func (f *Family) add(child *store.Entry) {
	if g, ok := f.groupOf(child); ok {
		put(f.children, g, child.Key.Name, child)
		if selector := f.claimed[g]; selector != nil && !f.fits(ControllerOf(child).Name, selector, child) {
			delete(f.claimed, g)
		}
	}
}

// fits reports whether an owner with a name and a selector may have a child.
func (f *Family) fits(owner string, selector labels.Selector, child *store.Entry) bool {
	return selector.Matches(child.Labels()) && (f.Named == nil || f.Named(owner, child.Key.Name))
}

func (f *Family) remove(child *store.Entry) {
	g, _ := f.groupOf(child)
	remove(f.children, g, child.Key.Name)
}

// QueueOwner queues the controller of a child, if it is of the family.
func (f *Family) QueueOwner(child *store.Entry, q *control.Queue) {
	if owner := ControllerOf(child); owner.Kind == f.Kind {
		q.Add(storage.Key{Resource: f.Resource, Namespace: child.Key.Namespace, Name: owner.Name})
	}
}

func (f *Family) queueAdopters(c store.Change, q *control.Queue) {
	if f.Selector == nil || ControllerOf(c.After).UID != "" {
		return
	}
	if c.Before != nil && ControllerOf(c.Before).UID == "" && maps.Equal(c.Before.LabelMap(), c.After.LabelMap()) {
		return
	}
	for owner := range q.Snapshot().Range(f.Resource, c.After.Key.Namespace, storage.Key{}) {
		if f.Selector(owner).Matches(c.After.Labels()) {
			delete(f.claimed, childrenOf(owner))
			q.Add(owner.Key)
		}
	}
}

// Of returns the children that an owner controls, by name.
func (f *Family) Of(owner *store.Entry) []*store.Entry {
	return slices.SortedFunc(maps.Values(f.children[childrenOf(owner)]), func(a, b *store.Entry) int {
		return strings.Compare(a.Key.Name, b.Key.Name)
	})
}

// All yields the children that the owner with a UID controls, in any order.
func (f *Family) All(namespace, uid string) iter.Seq[*store.Entry] {
	return maps.Values(f.children[group{namespace, uid}])
}

// Claim returns the action that adopts the orphans which an owner selects, and releases the children which it does
// not select. It returns nil if there are none, and only then is [Family.Of] all that the owner should count.
func (f *Family) Claim(a Actor, owner *store.Entry) control.Action {
	if f.Selector == nil || owner.Terminating() || f.claimed[childrenOf(owner)] != nil {
		return nil
	}
	selector := f.Selector(owner)
	var edits []control.Action
	for _, child := range f.children[childrenOf(owner)] {
		if !f.fits(owner.Key.Name, selector, child) {
			edits = append(edits, a.Edit(child, func(object kind.Object) { dropOwner(object, owner.UID()) }))
		}
	}
	for _, orphan := range f.children[group{namespace: owner.Key.Namespace}] {
		if !orphan.Terminating() && f.fits(owner.Key.Name, selector, orphan) {
			edits = append(edits, a.Edit(orphan, func(object kind.Object) {
				dropOwner(object, owner.UID())
				meta := jsonx.Map(object, "metadata")
				meta["ownerReferences"] = append(jsonx.List(meta, "ownerReferences"), JSON(ControllerRef(owner)))
				if f.Finalizer != "" && !slices.Contains(orphan.Finalizers(), f.Finalizer) {
					meta["finalizers"] = append(jsonx.List(meta, "finalizers"), f.Finalizer)
				}
			}))
		}
	}
	if edits == nil {
		f.claimed[childrenOf(owner)] = selector
		return nil
	}
	return func(ctx context.Context) error {
		// An owner that is being deleted must not take back what the garbage collector has just orphaned.
		latest, err := a.Store.Sync(ctx)
		if err != nil {
			return err
		}
		if !unchanged(owner, latest) {
			return storage.ErrConflict
		}
		return cmp.Or(control.All(ctx, edits)...)
	}
}

// unchanged reports whether a snapshot still has an owner with the same spec. A deletion counts as a change of the spec.
func unchanged(owner *store.Entry, s *store.Snapshot) bool {
	now := s.Get(owner.Key)
	return now != nil && now.UID() == owner.UID() && Generation(now) == Generation(owner)
}

func dropOwner(object kind.Object, uid string) {
	meta := jsonx.Map(object, "metadata")
	meta["ownerReferences"] = slices.DeleteFunc(jsonx.List(meta, "ownerReferences"), func(item any) bool {
		reference, _ := item.(kind.Object)
		return reference["uid"] == uid
	})
}
