// Package protection removes the finalizers of the plugin StorageObjectInUseProtection,
// once a deleted claim, volume or attributes class is out of use.
package protection

import (
	"bytes"
	"iter"
	"slices"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/object/podrefs"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	pods    = "pods"
	claims  = "persistentvolumeclaims"
	volumes = "persistentvolumes"
	classes = "volumeattributesclasses.storage.k8s.io"
)

// Part brings a controller for each finalizer. A namespace with a claim cannot end without them.
func Part() (p part.Part) {
	for _, c := range []protector{
		{name: "pvc-protection", resource: claims, users: []string{pods}, inUse: claimInUse},
		{name: "pv-protection", resource: volumes, inUse: volumeInUse},
		{name: "vac-protection", resource: classes, users: []string{claims, volumes}, inUse: classInUse},
	} {
		p.Controllers = append(p.Controllers, part.Controller{
			Name: c.name, With: "namespace", Resource: c.resource,
			New: func(env control.Env) control.Controller {
				c.Env = env
				return &c
			},
		})
	}
	return p
}

type protector struct {
	control.Env
	name, resource string
	// users are the resources whose objects can keep one of the resource in use.
	users []string
	inUse func(s *store.Snapshot, e *store.Entry) bool

	// waiting are the deleted objects that are still in use.
	waiting map[storage.Key]bool
}

func (c *protector) Reset(s *store.Snapshot, q *control.Queue) {
	c.waiting = map[storage.Key]bool{}
	for _, e := range s.Linked(c.resource) {
		q.Add(e.Key)
	}
}

func (c *protector) Observe(change store.Change, q *control.Queue) {
	key := control.KeyOf(change)
	if key.Resource == c.resource {
		q.Add(key)
	} else if change.Before != nil && slices.Contains(c.users, key.Resource) {
		for waiting := range c.waiting {
			if waiting.Namespace == "" || waiting.Namespace == key.Namespace {
				q.Add(waiting)
			}
		}
	}
}

func (c *protector) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	e, finalizer := s.Get(key), "kubernetes.io/"+c.name
	held := e != nil && e.Terminating() && slices.Contains(e.Finalizers(), finalizer)
	if held && c.inUse(s, e) {
		c.waiting[key] = true
		q.Follow("")
		return nil
	}
	delete(c.waiting, key)
	if len(c.waiting) == 0 {
		q.Unfollow()
	}
	if !held {
		return nil
	}
	return c.DropFinalizer(e, finalizer)
}

// anyMatch reports whether an object that mentions a text passes a test. Only those are decoded.
func anyMatch(entries iter.Seq[*store.Entry], text string, test func(object kind.Object) bool) bool {
	for e := range entries {
		if bytes.Contains(e.Data, []byte(text)) {
			if object, err := jsonx.DecodeObject(e.Data); err != nil || test(object) {
				return true
			}
		}
	}
	return false
}

// claimInUse reports whether a pod on a node has the claim as a volume.
func claimInUse(s *store.Snapshot, claim *store.Entry) bool {
	name := claim.Key.Name
	names := func(pod kind.Object) bool {
		return jsonx.String(pod, "spec", "nodeName") != "" && slices.ContainsFunc(jsonx.Maps(pod, "spec", "volumes"), func(volume kind.Object) bool {
			return volume["ephemeral"] == nil && podrefs.VolumeClaim(pod, volume) == name
		})
	}
	// The claim of an ephemeral volume belongs to its pod, and is free once the pod's containers have stopped.
	owns := func(pod kind.Object) bool {
		grace, deleted := jsonx.Int(pod, "metadata", "deletionGracePeriodSeconds")
		running := jsonx.String(pod, "spec", "nodeName") != "" && (!deleted || grace > 0)
		return running && slices.ContainsFunc(jsonx.Maps(pod, "spec", "volumes"), func(volume kind.Object) bool {
			return volume["ephemeral"] != nil && podrefs.VolumeClaim(pod, volume) == name
		})
	}
	neighbours := s.Range(pods, claim.Key.Namespace, storage.Key{})
	return anyMatch(neighbours, name, names) ||
		slices.ContainsFunc(claim.Owners(), func(owner store.Owner) bool { return anyMatch(neighbours, owner.UID, owns) })
}

func volumeInUse(_ *store.Snapshot, volume *store.Entry) bool {
	object, err := jsonx.DecodeObject(volume.Data)
	return err != nil || jsonx.String(object, "status", "phase") == "Bound"
}

// classInUse reports whether a volume or a claim has the class, or is being changed to it.
func classInUse(s *store.Snapshot, class *store.Entry) bool {
	name := class.Key.Name
	uses := func(object kind.Object) bool {
		return jsonx.String(object, "spec", "volumeAttributesClassName") == name ||
			jsonx.String(object, "status", "currentVolumeAttributesClassName") == name ||
			jsonx.String(object, "status", "modifyVolumeStatus", "targetVolumeAttributesClassName") == name
	}
	return anyMatch(s.Range(claims, "", storage.Key{}), name, uses) || anyMatch(s.Range(volumes, "", storage.Key{}), name, uses)
}
