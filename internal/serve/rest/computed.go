package rest

import (
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// computed returns the objects of a kind that has the trait Computed.
func (c *call) computed() (entries []*store.Entry) {
	for _, object := range c.view.Resource.Traits.Computed(c.r.Context()) {
		object["apiVersion"], object["kind"] = c.view.APIVersion, c.view.Resource.Name
		key := storage.Key{Resource: c.view.Resource.Stored, Name: jsonx.String(object, "metadata", "name")}
		entries = append(entries, store.NewEntry(key, 0, jsonx.AppendObject(nil, object)))
	}
	return entries
}

func (c *call) getComputed() error {
	for _, e := range c.computed() {
		if e.Key.Name == c.Name {
			return c.reply(&engine.Result{View: c.view, Item: engine.Item{Entry: e}}, nil)
		}
	}
	return apierrors.NewNotFound(schema.GroupResource{Group: c.Group, Resource: strings.ToLower(c.view.Resource.Name)}, c.Name)
}

func (c *call) listComputed() error {
	q, err := c.listOptions()
	if err != nil {
		return err
	}
	entries := c.computed()
	return c.replyPage(&engine.Page{View: c.view, Entries: func(yield func(*store.Entry, error) bool) {
		for _, e := range entries {
			selected := (q.Labels == nil || q.Labels.Matches(e.Labels())) && (q.Fields == nil || q.Fields.Matches(fields.Set{"metadata.name": e.Key.Name}))
			if selected && !yield(e, nil) {
				return
			}
		}
	}}, nil)
}
