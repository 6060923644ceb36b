// Package audience carries the audiences of a token review to the authenticators
// that know of audiences, and their answer back, beside the public interface.
package audience

import (
	"context"
	"slices"
)

// A Query asks for a token that is meant for one of some audiences.
type Query struct {
	// Wanted are the audiences of which the token must have one.
	Wanted []string
	// Granted is set by an authenticator that knows which of Wanted the token has.
	Granted []string
}

type key struct{}

// With returns a context that carries q.
func With(ctx context.Context, q *Query) context.Context { return context.WithValue(ctx, key{}, q) }

// From returns the context's query, or nil.
func From(ctx context.Context) *Query {
	q, _ := ctx.Value(key{}).(*Query)
	return q
}

// Common returns those of a that are in b.
func Common(a, b []string) []string {
	var common []string
	for _, s := range a {
		if slices.Contains(b, s) {
			common = append(common, s)
		}
	}
	return common
}
