package crd

import (
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Run is the controller: names, conditions, and the deletion of a deleted definition's objects. It returns when ctx ends.
// The client should delete without admission: the webhook of an operator that is being removed must not hold up its removal.
func (d *Definitions) Run(ctx context.Context, client admission.Client) {
	c := controller{Definitions: d, client: client, cleaning: map[string]cleaner{}}
	defer c.cleaners.Wait()
	defer c.stopCleaners(nil)
	d.persist(ctx, "definitions", c.follow)
}

// persist calls work until it succeeds, ctx ends or the store closes, and waits longer after each failure.
func (d *Definitions) persist(ctx context.Context, what string, work func(context.Context) error) {
	const shortest, longest = 10 * time.Millisecond, 5 * time.Second
	for delay := shortest; ; delay = min(2*delay, longest) {
		err := work(ctx)
		if err == nil || ctx.Err() != nil || errors.Is(err, storage.ErrClosed) {
			return
		}
		if errors.Is(err, store.ErrCompacted) {
			delay = shortest // not a failure: the work starts from a scan again
		} else {
			d.options.Logger.Warn("the controller of definitions will try again", "work", what, "after", delay, "error", err)
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return
		}
	}
}

type controller struct {
	*Definitions
	client   admission.Client
	cleaning map[string]cleaner // by the definition's name
	cleaners sync.WaitGroup
}

// A cleaner is the goroutine that deletes one definition's objects.
type cleaner struct {
	uid  string
	stop context.CancelFunc
}

// follow looks at every definition, and then at each that changes. It returns only with an error.
func (c *controller) follow(ctx context.Context) error {
	snapshot := c.options.Store.Snapshot()
	cursor, err := c.options.Store.Watch(registry.DefinitionResource, snapshot.Revision())
	if err != nil {
		return err
	}
	changed := sets.New[string]()
	for e := range snapshot.Range(registry.DefinitionResource, "", storage.Key{}) {
		changed.Insert(e.Key.Name)
	}
	for {
		if err := c.reconcile(ctx, changed); err != nil {
			return err
		}
		if changed, err = nextChanges(ctx, cursor); err != nil {
			return err
		}
	}
}

// nextChanges waits for a change, and returns the names in it and in all that are waiting behind it.
func nextChanges(ctx context.Context, cursor *store.Cursor) (sets.Set[string], error) {
	names := sets.New[string]()
	change, err := cursor.Next(ctx)
	for more := true; more && err == nil; change, more, err = cursor.Poll() {
		if change.After != nil {
			names.Insert(change.After.Key.Name)
		} else {
			names.Insert(change.Before.Key.Name)
		}
	}
	return names, err
}

func (c *controller) reconcile(ctx context.Context, changed sets.Set[string]) error {
	snapshot := c.options.Store.Snapshot()
	c.stopCleaners(snapshot)
	groups := sets.New[string]()
	for name := range changed {
		groups.Insert(groupOf(name))
		if e := snapshot.Get(keyOf(name)); e == nil {
			c.forget(name)
		} else if _, begun := c.cleaning[name]; !begun && awaitsCleanup(e) {
			c.startCleaner(ctx, name, e.UID())
		}
	}
	var errs []error
	for group := range groups {
		errs = append(errs, c.settle(ctx, group))
	}
	return errors.Join(errs...)
}

func (c *controller) startCleaner(ctx context.Context, name, uid string) {
	ctx, stop := context.WithCancel(ctx)
	c.cleaning[name] = cleaner{uid, stop}
	c.cleaners.Go(func() {
		c.persist(ctx, name, func(ctx context.Context) error { return c.cleanUp(ctx, name, uid) })
	})
}

// stopCleaners stops those that have no work in a snapshot, or all if it is nil.
func (c *controller) stopCleaners(snapshot *store.Snapshot) {
	for name, cleaner := range c.cleaning {
		if snapshot == nil || doomed(snapshot, name, cleaner.uid) == nil {
			cleaner.stop()
			delete(c.cleaning, name)
		}
	}
}
