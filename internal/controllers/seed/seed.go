// Package seed writes the objects that a server must have: at its start, and again
// after its Store has loaded another state, such as a restored backup.
package seed

import (
	"cmp"
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A Seeder writes the seeds of one server.
type Seeder struct {
	engine  *engine.Engine
	ofParts []func(context.Context) error
	// epoch is that of the Store's state that was seeded last.
	epoch int
}

// New returns the Seeder of the parts' seeds and of the kinds' Objects.
func New(e *engine.Engine, ofParts []func(context.Context) error) *Seeder {
	return &Seeder{engine: e, ofParts: ofParts, epoch: e.Store.Snapshot().Epoch()}
}

// Start is Write at a server's start. A server that has been seeded before also starts if its storage takes
// no writes, so that a full disk can be emptied through it. The controller then writes what is missing later.
func (s *Seeder) Start(ctx context.Context) error {
	seededBefore := s.engine.Store.Snapshot().Count("namespaces") > 0
	err := s.Write(ctx)
	if seededBefore && errors.Is(err, storage.ErrUnavailable) {
		s.epoch = -1
		return nil
	}
	return err
}

// Write writes what is missing, all at once so that the writes share a commit.
func (s *Seeder) Write(ctx context.Context) error {
	writes, snapshot := slices.Clone(s.ofParts), s.engine.Store.Snapshot()
	client := s.engine.As("seed", engine.Validated)
	for _, k := range s.engine.Registry.Static() {
		for _, object := range k.Objects {
			key := storage.Key{
				Resource:  s.engine.Registry.Find(snapshot, k.Group, k.Plural).Stored,
				Namespace: jsonx.String(object, "metadata", "namespace"), Name: jsonx.String(object, "metadata", "name"),
			}
			if snapshot.Get(key) != nil {
				continue
			}
			writes = append(writes, func(ctx context.Context) error {
				_, err := client.Create(ctx, admission.Ref{Group: k.Group, Resource: k.Plural}, object)
				if apierrors.IsAlreadyExists(err) {
					return nil // another replica was first
				}
				return err
			})
		}
	}
	return cmp.Or(control.All(ctx, writes)...)
}

// Controller returns the controller that calls Write after each reload.
func (s *Seeder) Controller() part.Controller {
	return part.Controller{Name: "seed", Essential: true, Resource: control.NoResource, New: func(control.Env) control.Controller { return s }}
}

// Reset implements [control.Controller].
func (s *Seeder) Reset(snapshot *store.Snapshot, q *control.Queue) {
	if snapshot.Epoch() != s.epoch {
		s.epoch = snapshot.Epoch()
		q.Add(storage.Key{})
	}
}

// Observe implements [control.Controller].
func (*Seeder) Observe(store.Change, *control.Queue) {}

// Plan implements [control.Controller].
func (s *Seeder) Plan(*store.Snapshot, storage.Key, *control.Queue) control.Action { return s.Write }
