package engine

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log/slog"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/apply"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// commit does nothing on a dry run or when the bytes are unchanged and need no other key, and
// deletes a terminating object that nothing holds any longer.
func (a *attempt) commit(ctx context.Context) (*Result, error) {
	key := a.key
	if a.unpruned {
		if _, err := a.view.Form.Prune(a.object); err != nil {
			return nil, err
		}
	}
	var revision int64
	if a.stored != nil {
		revision = a.stored.Revision
		apply.KeepTimes(a.object, a.old)
	} else {
		key.Name = jsonx.String(a.object, "metadata", "name")
	}
	if a.released() {
		_, err := a.store(ctx, storage.Write{Key: key, Revision: revision})
		return unstored(a.view, a.object, revision), err
	}

	sentVersion := jsonx.String(a.object, "metadata", "resourceVersion")
	data, err := a.encode(ctx) // a conversion that fails is reported before a name that is taken
	if err != nil {
		return nil, err
	}
	if err := a.checkAbsent(key); err != nil {
		return nil, err
	}
	if err := a.checkClaims(); err != nil {
		return nil, err
	}
	entry := a.stored
	if entry == nil || a.sentNull || entry.Stale() || !bytes.Equal(data, entry.Data) {
		if entry, err = a.store(ctx, storage.Write{Key: key, Revision: revision, Value: data}); err != nil {
			return nil, err
		}
	}
	if a.asStored {
		return &Result{Item: Item{Entry: entry, Revision: entry.Revision}, View: a.view, Created: a.stored == nil}, nil
	}
	result, err := shown(ctx, a.view, entry)
	if err != nil {
		return nil, err
	}
	result.Created = a.stored == nil
	if result.Created && a.DryRun && sentVersion != "" {
		err = repeatVersion(result, sentVersion)
	}
	return result, err
}

// repeatVersion gives the result of a dry run's creation, which has no revision, the resourceVersion that was sent.
func repeatVersion(result *Result, version string) error {
	object, err := jsonx.DecodeObject(result.Entry.Data)
	if err == nil {
		metaOf(object)["resourceVersion"] = version
		result.Entry = result.Entry.With(jsonx.AppendObject(nil, object))
	}
	return err
}

// store commits a write with the attempt's guards. On a dry run it only returns what would be stored.
func (a *attempt) store(ctx context.Context, w storage.Write) (*store.Entry, error) {
	if a.DryRun {
		if w.Value == nil {
			return a.stored, nil
		}
		return store.NewEntry(w.Key, w.Revision, w.Value), nil
	}
	if w.Value != nil {
		w.Guards = a.guards(w)
	}
	if a.view.Resource.AfterWrite != nil {
		return a.commitAndNotify(ctx, w)
	}
	return a.commitChecked(ctx, cmp.Or(a.author, a.User.Name), w)
}

// A Witness sees all that is written to a server, for the history of a test.
type Witness interface {
	// Commit is called in place of the Store's Commit, and calls that. The author is a user or a part of the server.
	Commit(ctx context.Context, author string, w storage.Write) (*store.Entry, error)
	// Refused is told of each of the server's own writes that fails.
	Refused(author string, w *Write, err error)
}

// actorKey is where a context has the part of the server that has asked for an action, such as a binding.
// That part is the author of what the kind then writes.
type actorKey struct{}

// commit is the only way from a server into its Store.
func (e *Engine) commit(ctx context.Context, author string, w storage.Write) (entry *store.Entry, err error) {
	if actor, ok := ctx.Value(actorKey{}).(string); ok && author == e.kindClient.author {
		author = actor
	}
	if e.Witness != nil {
		entry, err = e.Witness.Commit(ctx, author, w)
	} else {
		entry, err = e.Store.Commit(ctx, w)
	}
	if err == nil && e.Logger.Enabled(ctx, slog.LevelDebug) {
		e.Logger.DebugContext(ctx, "committed", "author", author, "revision", entry.Revision,
			"resource", w.Key.Resource, "namespace", w.Key.Namespace, "name", w.Key.Name, "deleted", w.Value == nil)
	}
	return entry, err
}

// guards keep an object from being written under a schema that has been
// replaced, and a new one from outliving its namespace or its definition.
func (a *attempt) guards(w storage.Write) []storage.Guard {
	var guards []storage.Guard
	if a.definition != nil {
		guards = append(guards, storage.Guard{Key: a.definition.Key, Revision: a.definition.Revision})
	}
	if w.Revision == 0 && w.Key.Namespace != "" && a.level == Admitted {
		guard := storage.Guard{Key: storage.Key{Resource: "namespaces", Name: w.Key.Namespace}}
		if namespace := a.snapshot.Get(guard.Key); namespace != nil {
			guard.Revision = namespace.Revision
		}
		guards = append(guards, guard)
	}
	return guards
}

func (a *attempt) checkAbsent(key storage.Key) error {
	if a.stored != nil {
		return nil
	}
	existing := a.snapshot.Get(key)
	if existing == nil {
		return nil
	}
	if a.generatedName {
		return storage.ErrConflict // try another
	}
	err := apierrors.NewAlreadyExists(a.view.Resource.GroupResource(), key.Name)
	if existing.Terminating() {
		err.ErrStatus.Message = fmt.Sprintf("object is being deleted: %s", err.ErrStatus.Message)
	}
	return err
}

// released reports whether an update removes the last thing that kept a deleted object.
func (a *attempt) released() bool {
	if jsonx.Get(a.old, "metadata", "deletionTimestamp") == nil {
		return false
	}
	grace, _ := jsonx.Int(a.old, "metadata", "deletionGracePeriodSeconds")
	return grace == 0 && !a.held(a.object)
}

func (a *attempt) held(object kind.Object) bool {
	held := a.view.Resource.Held
	return len(jsonx.List(object, "metadata", "finalizers")) > 0 || held != nil && held(object)
}
