package engine

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/object/apply"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// The shortcuts are for the server's own writes that would otherwise dominate a start or the request that
// leads to them. They work on stored bytes, and call neither admission nor the kind's functions. Each makes
// one attempt, and fails with storage.ErrConflict if the object is not as the caller saw it.

// A Template is a new object in canonical JSON, in which runs of the character # stand for its UID and its times.
type Template []byte

// The runs have the lengths of what they stand for.
const (
	UIDHole  = "####################################"
	TimeHole = "####################"
)

// Matches reports whether stored bytes are still as they were made from the template.
func (t Template) Matches(data []byte) bool {
	if len(t) != len(data) {
		return false
	}
	for {
		hole := bytes.IndexByte(t, '#')
		if hole < 0 {
			return bytes.Equal(t, data)
		}
		if !bytes.Equal(t[:hole], data[:hole]) {
			return false
		}
		t = bytes.TrimLeft(t[hole:], "#")
		data = data[len(data)-len(t):]
	}
}

// MatchesMetadata is Matches up to the UID, with which the metadata ends.
func (t Template) MatchesMetadata(data []byte) bool {
	n := bytes.Index(t, []byte(UIDHole))
	return 0 <= n && n <= len(data) && t[:n].Matches(data[:n])
}

// CreateFrom stores a new object from a template, in place of old if that is not nil.
func (c *Client) CreateFrom(ctx context.Context, key storage.Key, t Template, old *store.Entry) error {
	data := bytes.ReplaceAll(t, []byte(UIDHole), []byte(c.engine.Source.UID()))
	w := storage.Write{Key: key, Value: bytes.ReplaceAll(data, []byte(TimeHole), []byte(source.Timestamp(c.engine.Source.Now())))}
	if old != nil {
		w.Revision = old.Revision
	}
	_, err := c.engine.commit(ctx, c.author, w)
	return err
}

// SetStatus stores an object with another status, which must be in normalized form. It decodes
// only the metadata and the status, so its cost hardly grows with the rest of the object.
func (c *Client) SetStatus(ctx context.Context, stored *store.Entry, status kind.Object, guards ...storage.Guard) error {
	old, rest := split(stored, "status")
	object := cloneForPatch(old)
	object["status"] = status
	_, err := c.rewrite(ctx, stored, &apply.Write{Subresource: "status", Live: old, Object: object}, rest, guards)
	return err
}

// SetList stores an object with another value, in canonical JSON, for an atomic list at its top level. It decodes only the metadata.
func (c *Client) SetList(ctx context.Context, stored *store.Entry, name string, list []byte) (*store.Entry, error) {
	if len(list) > body.MaxSize {
		return nil, fmt.Errorf("the %s of %s would take more than %d bytes", name, stored.Key.Name, body.MaxSize)
	}
	old, rest := split(stored)
	object := cloneForPatch(old)
	object[name], rest[name] = []any{kind.Object{}}, jsonx.Raw(list) // any new value tells the tracker who owns the list
	return c.rewrite(ctx, stored, &apply.Write{Live: old, Object: object}, rest, nil)
}

// split decodes an object's type, its metadata and some more fields, and returns the rest as text.
func split(stored *store.Entry, more ...string) (decoded, rest kind.Object) {
	decoded, rest = kind.Object{}, kind.Object{}
	in := jsonx.Scanner{Text: stored.Data}
	for name := range in.Members() {
		if name == "apiVersion" || name == "kind" || name == "metadata" || slices.Contains(more, name) {
			decoded[name] = in.Value()
		} else {
			rest[name] = jsonx.Raw(in.Raw())
		}
	}
	return decoded, rest
}

// rewrite records a change to the decoded part of an object in its managedFields, and stores it with the rest.
func (c *Client) rewrite(ctx context.Context, stored *store.Entry, change *apply.Write, rest kind.Object, guards []storage.Guard) (*store.Entry, error) {
	resource := c.engine.Registry.FindStored(c.engine.Store.Snapshot(), stored.Key.Resource)
	if resource == nil {
		return nil, NoSuchResource()
	}
	change.Version, change.Manager, change.Now = resource.View("").Version, c.manager, c.engine.Source.Now()
	resource.Tracker().Update(ctx, change)
	maps.Copy(change.Object, rest)
	const roomForGrowth = 2 << 10
	data := jsonx.AppendObject(make([]byte, 0, len(stored.Data)+roomForGrowth), change.Object)
	return c.engine.commit(ctx, c.author, storage.Write{Key: stored.Key, Revision: stored.Revision, Value: data, Guards: guards})
}

// Remove deletes an object at once, whatever its finalizers.
func (c *Client) Remove(ctx context.Context, stored *store.Entry) error {
	_, err := c.engine.commit(ctx, c.author, storage.Write{Key: stored.Key, Revision: stored.Revision})
	return err
}

// Behind returns the Client behind one of a [kind.Request], for a built-in kind that needs the Engine or the shortcuts.
func Behind(c admission.Client) *Client { return c.(*Client) }
