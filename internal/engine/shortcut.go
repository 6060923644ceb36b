package engine

import (
	"bytes"
	"context"
	"maps"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/object/apply"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// The shortcuts are for the server's own writes that would otherwise dominate a start or the install of a
// definition. They work on stored bytes, and call neither admission nor the kind's functions. Each makes
// one attempt, and fails with storage.ErrConflict if the object is not as the caller saw it.

// A Template is a new object in canonical JSON, in which runs of the character # stand for its UID and its times.
type Template []byte

// The runs have the lengths of what they stand for.
const (
	uidHole  = "####################################"
	timeHole = "####################"
)

// Matches reports whether stored bytes are still as they were made from the template.
func (t Template) Matches(data []byte) bool {
	if len(t) != len(data) {
		return false
	}
	for i, c := range t {
		if c != data[i] && c != '#' {
			return false
		}
	}
	return true
}

// CreateFrom stores a new object from a template, in place of old if that is not nil.
func (c *Client) CreateFrom(ctx context.Context, key storage.Key, t Template, old *store.Entry) error {
	data := bytes.ReplaceAll(t, []byte(uidHole), []byte(c.engine.Source.UID()))
	w := storage.Write{Key: key, Value: bytes.ReplaceAll(data, []byte(timeHole), []byte(source.Timestamp(c.engine.Source.Now())))}
	if old != nil {
		w.Revision = old.Revision
	}
	_, err := c.engine.commit(ctx, c.author, w)
	return err
}

// SetStatus stores an object with another status, which must be in normalized form. It decodes
// only the metadata and the status, so its cost hardly grows with the rest of the object.
func (c *Client) SetStatus(ctx context.Context, stored *store.Entry, status kind.Object, guards ...storage.Guard) error {
	resource := c.engine.Registry.FindStored(c.engine.Store.Snapshot(), stored.Key.Resource)
	if resource == nil {
		return NoSuchResource()
	}
	old, rest := kind.Object{}, kind.Object{}
	in := jsonx.Scanner{Text: stored.Data}
	for name := range in.Members() {
		switch name {
		case "apiVersion", "kind", "metadata", "status":
			old[name] = in.Value()
		default:
			rest[name] = jsonx.Raw(in.Raw())
		}
	}
	object := cloneForPatch(old)
	object["status"] = status
	resource.Tracker().Update(ctx, &apply.Write{
		Version: resource.View("").Version, Subresource: "status", Manager: serverManager, Now: c.engine.Source.Now(), Live: old, Object: object,
	})
	maps.Copy(object, rest)
	const roomForGrowth = 2 << 10
	data := jsonx.AppendObject(make([]byte, 0, len(stored.Data)+roomForGrowth), object)
	_, err := c.engine.commit(ctx, c.author, storage.Write{Key: stored.Key, Revision: stored.Revision, Value: data, Guards: guards})
	return err
}

// Remove deletes an object at once, whatever its finalizers.
func (c *Client) Remove(ctx context.Context, stored *store.Entry) error {
	_, err := c.engine.commit(ctx, c.author, storage.Write{Key: stored.Key, Revision: stored.Revision})
	return err
}
