package registry

import (
	"context"
	"slices"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/codec"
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
