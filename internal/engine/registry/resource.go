package registry

import (
	"context"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/object/apply"
)

// A Resource is a kind, ready to be served.
type Resource struct {
	*kind.Kind
	// Stored is its storage.Key's Resource.
	Stored string
	// Qualified is its own name, such as "deployments.apps": Stored, unless StoredAs is set.
	Qualified string

	// since is a revision after which every object was written under this Kind.
	since   int64
	home    *Resource   // whose objects it shows: itself, unless StoredAs is set
	sharers []*Resource // that are stored as this one

	once    sync.Once
	views   []*View // one for each version; set by once
	tracker *apply.Tracker
}

func newResource(k *kind.Kind, since int64) *Resource {
	r := &Resource{Kind: k, since: since}
	r.home, r.Qualified = r, r.GroupResource().String()
	r.Stored = r.Qualified
	return r
}

func (r *Resource) ready() *Resource {
	r.once.Do(func() {
		for i := range r.Versions {
			r.views = append(r.views, newView(r, &r.Versions[i]))
		}
		r.tracker = apply.New(r.Kind, r.Convert)
	})
	return r
}

// GroupResource names the resource in errors.
func (r *Resource) GroupResource() schema.GroupResource {
	return schema.GroupResource{Group: r.Group, Resource: r.Plural}
}

// Since is the revision of the definition that a custom resource was compiled from. For any other, it is the one at the server's start.
func (r *Resource) Since() int64 { return r.since }

// GroupKind names the kind in errors.
func (r *Resource) GroupKind() schema.GroupKind {
	return schema.GroupKind{Group: r.Group, Kind: r.Name}
}

// Version returns a served version, or nil.
func (r *Resource) Version(name string) *kind.Version { return served(r.Kind, name) }

// View returns the resource at a version, served or not, or nil. An empty name means the storage version.
func (r *Resource) View(version string) *View {
	if version == "" {
		if version = r.StorageVersion; version == "" {
			version = r.Versions[0].Name
		}
	}
	for _, v := range r.ready().views {
		if v.Version.Name == version {
			return v
		}
	}
	return nil
}

// Equivalents returns every view of the same objects, those of other groups too.
func (r *Resource) Equivalents() []*View {
	views := r.home.ready().views
	for _, sharer := range r.home.sharers {
		views = append(views[:len(views):len(views)], sharer.ready().views...)
	}
	return views
}

// Tracker keeps the managedFields of the resource's objects.
func (r *Resource) Tracker() *apply.Tracker { return r.ready().tracker }

func (r *Resource) viewOf(apiVersion string) *View {
	for _, v := range r.Equivalents() {
		if v.APIVersion == apiVersion {
			return v
		}
	}
	return nil
}

// Convert returns a copy of an object at another apiVersion, pruned by its schema.
func (r *Resource) Convert(ctx context.Context, object kind.Object, apiVersion string) (kind.Object, error) {
	to := r.viewOf(apiVersion)
	if to == nil {
		return nil, fmt.Errorf("request to convert CR to an invalid group/version: %s", apiVersion)
	}
	return to.convertCopy(ctx, object, nil)
}

// Conform prunes (or normalizes) and defaults an object of the given version, in place.
func (r *Resource) Conform(ctx context.Context, version string, object kind.Object) (unknown []string, err error) {
	v := r.View(version)
	if v == nil {
		return nil, fmt.Errorf("%s has no version %s", r.GroupResource(), version)
	}
	return v.Conform(ctx, object)
}
