package registry

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// narrow makes a kind what it is in one release. It writes to none of the kind's lists, which other servers may share.
func narrow(k *kind.Kind, r release.Release) {
	k.Versions = slices.Clone(k.Versions)
	if k.Adjust != nil {
		k.Adjust(k, r)
	}
	for i := range k.Versions {
		v := &k.Versions[i]
		v.Unserved = v.Unserved || !r.In(v.Releases)
		v.Columns = release.Select(r, v.Columns, func(c *kind.Column) release.Span { return c.Releases })
		v.Fields = release.Select(r, v.Fields, func(f *kind.Field) release.Span { return f.Releases })
		v.Subresources = slices.Clone(release.Select(r, v.Subresources, func(s *kind.Subresource) release.Span { return s.Releases }))
		for j := range v.Subresources {
			if sub := &v.Subresources[j]; sub.Input != nil {
				sub.Input = new(*sub.Input)
				narrow(sub.Input, r)
			}
		}
		codec.For(r).Adopt(v)
	}
	if fill := k.Default; fill != nil {
		k.Default = func(ctx context.Context, request *kind.Request) {
			request.Release = r
			fill(ctx, request)
		}
	}
}

// lacksLaterFields reports whether the kind is a built-in one, and a later release of Kubernetes has other types.
func (r *Resource) lacksLaterFields() bool { return codec.Outdated(r.Versions[0].Codec) }

// Adopt returns a built-in object as this release would have stored it, if another may have. Otherwise a default
// that it lacks, or a field that it has, would look like a change by a write. Exclusive says that there are no other replicas.
func (v *View) Adopt(ctx context.Context, e *store.Entry, object kind.Object, exclusive bool) kind.Object {
	r := v.Resource
	mayLack := r.Traits.FixedSchema && r.Default != nil && !r.wrote(e)
	mayExceed := r.lacksLaterFields() && (!exclusive || !r.wrote(e))
	if !mayLack && !mayExceed {
		return object
	}
	adopted := jsonx.CloneObject(object)
	if _, err := v.Conform(ctx, adopted); err != nil {
		return object // the write may be about to mend it
	}
	return adopted
}

// checkKept refuses a write that would take a later release's fields from a built-in object, with the
// item or the object that holds them. A status is exempt, as each write to it replaces what was observed before.
func (u *UnknownFields) checkKept(object kind.Object) error {
	inStatus := func(path string) bool { return strings.HasPrefix(path, "status.") }
	had := slices.DeleteFunc(slices.Clone(u.paths), inStatus)
	has, _ := u.view.Form.Prune(jsonx.CloneObject(object)) // it is valid but for those fields
	if has = slices.DeleteFunc(has, inStatus); len(has) >= len(had) {
		return nil
	}
	lost := slices.DeleteFunc(had, func(path string) bool { return slices.Contains(has, path) })
	return apierrors.NewBadRequest(fmt.Sprintf(
		"this write would lose %s, which a later release of Kubernetes has stored: make it as that release, or delete the object", strings.Join(lost, ", ")))
}
