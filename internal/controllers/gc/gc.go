// Package gc is the garbage collector: it deletes the objects whose owners are
// gone, and does what the finalizers orphan and foregroundDeletion ask for.
//
// It never deletes an object that has a live owner. It judges an object and its owners
// in one snapshot, and writes on the condition that the object is still at that revision.
// An owner that a snapshot lacks cannot come back, as no UID is given twice, so even a
// replica that lags behind is right. It keeps no state of its own: a cascade that a
// restart interrupts is found again in the objects.
package gc

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Part brings the controller. An extension server is one behind another, which has the same built-in kinds.
func Part(extension bool) part.Part {
	return part.Part{Controllers: []part.Controller{{
		Name: "garbagecollector", New: func(env control.Env) control.Controller {
			return &collector{Env: env, extension: extension, ignored: env.Registry.StoredWith(func(t traits.Traits) bool { return t.Uncollected })}
		},
	}}}
}

type collector struct {
	control.Env
	extension bool
	// ignored are the stored resources of the kinds that are not collected.
	ignored map[string]bool
	graph
	// undecided are the objects that wait for a kind to be defined, their own or an owner's.
	undecided map[storage.Key]bool
}

func (c *collector) Reset(s *store.Snapshot, q *control.Queue) {
	c.graph, c.undecided = newGraph(), map[storage.Key]bool{}
	for resource := range s.Resources() {
		for _, e := range s.Linked(resource) {
			if q.Stopping() {
				return
			}
			c.Observe(store.Change{After: e}, q)
		}
	}
}

func (c *collector) Observe(change store.Change, q *control.Queue) {
	key := control.KeyOf(change)
	if c.ignored[key.Resource] {
		return
	}
	c.update(change.Before, change.After, q)
	if change.After == nil {
		delete(c.undecided, key)
	}
	if key.Resource == registry.DefinitionResource {
		for waiting := range c.undecided {
			q.Add(waiting)
		}
	}
}

func (c *collector) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	delete(c.undecided, key)
	e := s.Get(key)
	if e == nil {
		return nil
	}
	if c.Registry.FindStored(s, key.Resource) == nil {
		c.undecided[key] = true
		return nil
	}
	c.queueLatecomers(e.UID(), q)
	action := c.planAsDependent(s, e)
	if action == nil {
		action = c.planAsOwner(s, e)
	}
	return c.reportingStrays(s, e, action)
}

// A standing is what has become of the owner that a reference names.
type standing int

const (
	alive     standing = iota // or not to be found out
	orphaning                 // it lets go of its dependents
	waiting                   // for its dependents to go first
	gone
)

func (c *collector) standingOf(s *store.Snapshot, dependent storage.Key, r store.Owner) standing {
	end, isEnding := c.ending[r.UID]
	if isEnding && end.orphan {
		return orphaning
	}
	version, _ := schema.ParseGroupVersion(r.APIVersion) // no kind is found for a malformed one
	resource := c.Registry.FindKind(s, version.Group, r.Kind)
	if resource == nil {
		// A definition goes right after its objects, which may be before the collector gets here.
		if was := c.owners[r.UID].deleted; was != nil && (was.Namespace == "" || dependent.Namespace != "") {
			return gone
		}
	}
	if resource == nil || resource.Version(version.Version) == nil || resource.Review != nil {
		c.undecided[dependent] = true
		return alive
	}
	key := storage.Key{Resource: resource.Stored, Name: r.Name}
	if resource.Namespaced {
		if key.Namespace = dependent.Namespace; key.Namespace == "" {
			return alive // there is no telling in which namespace to look
		}
	}
	if e := s.Get(key); e == nil || e.UID() != r.UID {
		if c.extension && resource.Traits.AlsoInFront && c.owners[r.UID].deleted == nil {
			return alive // it may be an object of the server in front
		}
		return gone
	}
	if isEnding {
		return waiting
	}
	return alive
}

func (c *collector) planAsDependent(s *store.Snapshot, e *store.Entry) control.Action {
	var survives, awaited bool
	release, live := map[string]bool{}, map[string]bool{}
	for _, r := range c.references[e.Key] {
		is := c.standingOf(s, e.Key, r)
		survives, awaited = survives || is == alive || is == orphaning, awaited || is == waiting
		if is == alive {
			live[r.UID] = true
		} else if is == orphaning || !e.Terminating() {
			release[r.UID] = true
		}
	}
	for uid := range live { // two references may share a UID, and only one be right
		delete(release, uid)
	}
	switch finalizers := e.Finalizers(); {
	case len(release) == 0:
		return nil
	case survives:
		return c.dropOwners(e, release)
	case awaited && c.owners[e.UID()] != nil:
		return c.Delete(e, metav1.DeletePropagationForeground)
	case slices.Contains(finalizers, metav1.FinalizerOrphanDependents):
		return c.Delete(e, metav1.DeletePropagationOrphan)
	case slices.Contains(finalizers, metav1.FinalizerDeleteDependents):
		return c.Delete(e, metav1.DeletePropagationForeground)
	}
	return c.Delete(e, metav1.DeletePropagationBackground)
}

func (c *collector) planAsOwner(s *store.Snapshot, e *store.Entry) control.Action {
	uid := e.UID()
	end, isEnding := c.ending[uid]
	switch {
	case !isEnding:
	case !c.awaitsDependents(uid, end) && end.orphan:
		return c.DropFinalizer(e, metav1.FinalizerOrphanDependents)
	case !c.awaitsDependents(uid, end):
		return c.DropFinalizer(e, metav1.FinalizerDeleteDependents)
	case !end.orphan && len(c.references[e.Key]) > 0:
		if owner, found := c.deadlock(s, e); found {
			return c.unblock(e, owner)
		}
	}
	return nil
}

func (c *collector) dropOwners(e *store.Entry, uids map[string]bool) control.Action {
	return c.Edit(e, func(object kind.Object) {
		meta := jsonx.Map(object, "metadata")
		meta["ownerReferences"] = slices.DeleteFunc(jsonx.List(meta, "ownerReferences"), func(item any) bool {
			reference, _ := item.(map[string]any)
			return uids[jsonx.String(reference, "uid")]
		})
	})
}

func (c *collector) unblock(e *store.Entry, uid string) control.Action {
	return c.Edit(e, func(object kind.Object) {
		for _, reference := range jsonx.Maps(object, "metadata", "ownerReferences") {
			if reference["uid"] == uid {
				reference["blockOwnerDeletion"] = false
			}
		}
	})
}
