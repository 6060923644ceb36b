package workload

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A History keeps the templates that the owners of one kind have had, as ControllerRevisions.
type History struct {
	Family
	// hashLabel is the label of a revision that holds its hash.
	hashLabel string
}

// NewHistory returns the History of a kind.
func NewHistory(kindName, resource, hashLabel string) History {
	return History{Family{Kind: kindName, Resource: resource, Children: ControllerRevisions, Selector: SelectorOf}, hashLabel}
}

// RevisionTemplate returns the Pod template that a revision holds. The caller may change it.
func RevisionTemplate(revision *store.Entry) kind.Object {
	template := Field(revision, "data", "spec", "template")
	delete(template, "$patch")
	return template
}

func revisionText(revision *store.Entry) []byte {
	type key struct{}
	text, _ := store.Memo(revision, key{}, func() ([]byte, error) { return jsonx.Append(nil, RevisionTemplate(revision)), nil })
	return text
}

func revisionNumber(revision *store.Entry) int64 {
	return Read[appsv1.ControllerRevision](revision).Revision
}

// Revisions returns an owner's revisions from the oldest, of which the last has its template. If that is not
// so yet, it returns the action that comes first instead. For an owner that is being deleted it may return neither.
func (h *History) Revisions(a Actor, s *store.Snapshot, owner *store.Entry, collisions int32) ([]*store.Entry, control.Action) {
	if claim := h.Claim(a, owner); claim != nil {
		return nil, claim
	}
	all, template := h.Of(owner), TemplateText(owner)
	slices.SortStableFunc(all, func(a, b *store.Entry) int { return cmp.Compare(revisionNumber(a), revisionNumber(b)) })
	var matching *store.Entry
	next := int64(1)
	for _, revision := range all {
		if bytes.Equal(revisionText(revision), template) {
			matching = revision
		}
		next = revisionNumber(revision) + 1
	}
	switch {
	case matching != nil && matching == all[len(all)-1]:
		return all, nil
	case owner.Terminating():
		return nil, nil
	case matching != nil:
		return nil, a.Edit(matching, func(object kind.Object) { object["revision"] = next })
	}
	hash := TemplateHash(template, collisions)
	key := storage.Key{Resource: ControllerRevisions, Namespace: owner.Key.Namespace, Name: HashedName(owner.Key.Name, hash)}
	if s.Get(key) != nil {
		return nil, countCollision(a, owner, collisions)
	}
	return nil, func(ctx context.Context) error {
		_, err := a.Create(ctx, ControllerRevisions, key.Namespace, h.newRevision(owner, key.Name, hash, next))
		return err
	}
}

func countCollision(a Actor, owner *store.Entry, collisions int32) control.Action {
	if collisions >= MaxCollisions {
		return a.Recording(owner, Event{Warning: true, Reason: "FailedCreate", Message: "Error creating a ControllerRevision: " + ErrCollisions.Error()})
	}
	return a.EditSubresource(owner, "status", func(object kind.Object) { jsonx.Set(object, int64(collisions)+1, "status", "collisionCount") })
}

// newRevision returns a revision whose data is the strategic merge patch by which kubectl rolls its owner back.
func (h *History) newRevision(owner *store.Entry, name, hash string, number int64) kind.Object {
	template := Field(owner, "spec", "template")
	labels := kind.Object{}
	maps.Copy(labels, jsonx.Map(template, "metadata", "labels"))
	labels[h.hashLabel] = hash
	jsonx.Set(template, "replace", "$patch")
	return kind.Object{
		"metadata": kind.Object{
			"name": name, "labels": labels, "annotations": Field(owner, "metadata", "annotations"), "ownerReferences": []any{JSON(ControllerRef(owner))},
		},
		"data": kind.Object{"spec": kind.Object{"template": template}}, "revision": number,
	}
}

// DeleteRevisions returns the action that deletes some revisions, or nil if all are being deleted.
func (a Actor) DeleteRevisions(revisions []*store.Entry) control.Action {
	var steps []control.Action
	for _, revision := range revisions {
		if !revision.Terminating() {
			steps = append(steps, a.Delete(revision, metav1.DeletePropagationBackground))
		}
	}
	return InOrder(steps...)
}
