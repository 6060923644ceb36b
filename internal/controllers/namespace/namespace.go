// Package namespace empties the namespaces that are being deleted, and then lets them go.
//
// A create is guarded by the revision of its namespace, so once a snapshot shows
// the namespace as terminating, it shows all the content that there will be.
package namespace

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	namespaces = "namespaces"
	// contentFinalizer, in a namespace's spec, keeps it until its content is gone.
	contentFinalizer = "kubernetes"
)

func namespaceKey(name string) storage.Key { return storage.Key{Resource: namespaces, Name: name} }

// Part brings the controller. emptyRemote deletes what other servers hold in a namespace, and returns an error for each that still may.
func Part(emptyRemote func(ctx context.Context, namespace string) []error) part.Part {
	return part.Part{Controllers: []part.Controller{{
		Name: "namespace", Resource: namespaces, New: func(env control.Env) control.Controller { return &sweeper{Env: env, emptyRemote: emptyRemote} },
	}}}
}

type sweeper struct {
	control.Env
	emptyRemote func(ctx context.Context, namespace string) []error
	terminating map[string]bool
}

func (c *sweeper) Reset(s *store.Snapshot, q *control.Queue) {
	c.terminating = map[string]bool{}
	for e := range s.Range(namespaces, "", storage.Key{}) {
		c.Observe(store.Change{After: e}, q)
	}
}

func (c *sweeper) Observe(change store.Change, q *control.Queue) {
	switch key := control.KeyOf(change); {
	case key.Resource != namespaces:
		if c.terminating[key.Namespace] && affectsRemains(change) {
			q.Add(namespaceKey(key.Namespace))
		}
	case change.After != nil && change.After.Terminating():
		c.terminating[key.Name] = true
		q.Follow("")
		q.Add(key)
	default:
		delete(c.terminating, key.Name)
		q.Cancel(key)
		if len(c.terminating) == 0 {
			q.Unfollow()
		}
	}
}

func affectsRemains(c store.Change) bool {
	return c.Before == nil || c.After == nil || c.Before.Terminating() != c.After.Terminating() ||
		!slices.Equal(c.Before.Finalizers(), c.After.Finalizers())
}

func (c *sweeper) Plan(s *store.Snapshot, key storage.Key, q *control.Queue) control.Action {
	namespace := s.Get(key)
	if namespace == nil || !namespace.Terminating() {
		return nil
	}
	first := c.firstToGo(s, key.Name)
	var overdue error
	if due, ok := dueTime(namespace, first); ok {
		if c.Source.Now().Before(due) {
			c.PlanAt(q, key, due)
		} else {
			overdue = stillThere(first[0].Key)
		}
	}
	return func(ctx context.Context) error {
		object, err := jsonx.DecodeObject(namespace.Data)
		if err != nil || len(jsonx.List(object, "spec", "finalizers")) == 0 {
			return err
		}
		return c.sweep(ctx, s, namespace, first, overdue)
	}
}

// content lists what a namespace holds.
func (c *sweeper) content(s *store.Snapshot, namespace string) (entries []*store.Entry) {
	for resource := range s.Resources() {
		entries = slices.AppendSeq(entries, s.Range(resource, namespace, storage.Key{}))
	}
	return entries
}

// firstToGo lists a namespace's pods. As on the reference, they go before what they may depend on, such as their network policies.
func (c *sweeper) firstToGo(s *store.Snapshot, namespace string) (entries []*store.Entry) {
	for resource := range c.Registry.StoredWith(func(t traits.Traits) bool { return t.DeletedFirst }) {
		entries = slices.AppendSeq(entries, s.Range(resource, namespace, storage.Key{}))
	}
	return entries
}

// sweep deletes the objects that go first or, if there are none, all others. Overdue, if it is
// not nil, says that they should have gone by now. It is shown, but trying again would not help.
func (c *sweeper) sweep(ctx context.Context, s *store.Snapshot, namespace *store.Entry, doomed []*store.Entry, overdue error) error {
	name := namespace.Key.Name
	firstRound := len(doomed) > 0
	if !firstRound {
		doomed = c.content(s, name)
	}
	failures := c.deleteAll(ctx, doomed)

	var remains []*store.Entry // the reference's conditions do not tell of the first round
	if !firstRound {
		failures = append(failures, c.emptyRemote(ctx, name)...)
		remains = c.content(c.Store.Snapshot(), name)
	}
	shown := failures
	if overdue != nil {
		shown = []error{overdue}
	}
	err := c.edit(ctx, namespace, "status", func(object map[string]any) { setConditions(object, remains, shown, c.Source.Now()) })
	switch {
	case err != nil || len(failures) > 0:
		return errors.Join(append(failures, err)...)
	case firstRound || len(remains) > 0: // each one that goes queues the namespace again
		pause(ctx, len(doomed))
		return nil
	}
	return c.edit(ctx, namespace, "finalize", func(object map[string]any) {
		others := slices.DeleteFunc(jsonx.List(object, "spec", "finalizers"), func(name any) bool { return name == contentFinalizer })
		jsonx.Set(object, others, "spec", "finalizers")
	})
}

// pause keeps a large namespace whose objects go one by one from being counted anew for each.
func pause(ctx context.Context, remaining int) {
	const few, each = 100, 50 * time.Microsecond
	if remaining > few {
		select {
		case <-time.After(time.Duration(remaining) * each):
		case <-ctx.Done():
		}
	}
}

// deleteAll returns one error for each resource of which something could not be deleted. The entries are grouped by resource.
// The first of each goes ahead. After an internal error, as from a dead webhook, its others wait for the next sweep.
func (c *sweeper) deleteAll(ctx context.Context, entries []*store.Entry) (failures []error) {
	var ahead, others []*store.Entry
	for _, e := range entries {
		switch {
		case e.Terminating() && c.serves(e):
		case len(ahead) == 0 || ahead[len(ahead)-1].Key.Resource != e.Key.Resource:
			ahead = append(ahead, e)
		default:
			others = append(others, e)
		}
	}
	failed := map[string]error{}
	try := func(entries []*store.Entry) {
		const atOnce = 16 // each may hang in a webhook, in every namespace that is being deleted
		for i, err := range control.EachBy(ctx, atOnce, entries, c.delete) {
			if key := entries[i].Key; err != nil && failed[key.Resource] == nil && c.Store.Snapshot().Get(key) != nil {
				failed[key.Resource], failures = err, append(failures, err)
			}
		}
	}
	try(ahead)
	try(slices.DeleteFunc(others, func(e *store.Entry) bool { return apierrors.IsInternalError(failed[e.Key.Resource]) }))
	return failures
}

func (c *sweeper) serves(e *store.Entry) bool {
	return c.Registry.FindStored(c.Store.Snapshot(), e.Key.Resource) != nil
}

// delete removes at once an object whose kind the program lacks. Nobody could take off its finalizers,
// and if it stayed, it would come back with its kind in a later namespace of the same name.
func (c *sweeper) delete(ctx context.Context, e *store.Entry) error {
	if !c.serves(e) {
		return c.Client.Remove(ctx, e)
	}
	return c.Client.Delete(ctx, control.RefTo(e.Key), metav1.DeleteOptions{
		PropagationPolicy: new(metav1.DeletePropagationBackground),
		Preconditions:     &metav1.Preconditions{UID: new(types.UID(e.UID()))},
	})
}

// edit changes the namespace, unless another has taken its name.
func (c *sweeper) edit(ctx context.Context, namespace *store.Entry, subresource string, change func(object map[string]any)) error {
	ref := admission.Ref{Resource: namespaces, Name: namespace.Key.Name, Subresource: subresource}
	_, err := c.Client.Update(ctx, ref, func(object map[string]any) error {
		if jsonx.String(object, "metadata", "uid") != namespace.UID() {
			return apierrors.NewNotFound(schema.GroupResource{Resource: namespaces}, ref.Name)
		}
		change(object)
		return nil
	})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
