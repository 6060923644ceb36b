package declare

import (
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
)

// A Gate is a feature that the reference has switched off in some releases. A write then loses the feature's
// fields, unless the stored object has one of them, as it may if a later release wrote it.
type Gate struct {
	// Since is the first release that has the feature on. Zero means that none has.
	Since int
	// Fields are paths such as "spec.volumes.secret|configMap.defaultUser". They lead through lists, and "*" is any key.
	Fields []string
	// Subresources, if there are any, are the only ones whose writes lose the feature. The object itself is "".
	Subresources []string
	// Leaks gives the releases in which one of the Fields is let through all the same.
	Leaks map[string]release.Span
	// Drop, if it is set, removes the feature in place of the deletion of the Fields.
	Drop func(holder kind.Object)

	under []string // the path to the holder of the Fields
}

// Off returns the Gate of fields that no release has on.
func Off(fields ...string) Gate { return Gate{Fields: fields} }

// OnSince returns the Gate of fields that a release and the later ones have on.
func OnSince(minor int, fields ...string) Gate { return Gate{Since: minor, Fields: fields} }

// Gates are those of a kind, or of a part of one.
type Gates []Gate

// Under returns the gates for an object that holds their part at a path.
func (gates Gates) Under(path ...string) Gates {
	moved := slices.Clone(gates)
	for i := range moved {
		moved[i].under = path
	}
	return moved
}

// Drop removes from a write's object what its release has switched off.
func (gates Gates) Drop(r *kind.Request) {
	for _, g := range gates {
		holder := jsonx.Map(r.Object, g.under...)
		switch {
		case g.Since != 0 && r.Release.Since(g.Since), g.Subresources != nil && !slices.Contains(g.Subresources, r.Subresource):
		case g.Drop == nil && !g.usedIn(holder), g.usedIn(jsonx.Map(r.OldObject, g.under...)):
		case g.Drop != nil:
			g.Drop(holder)
		default:
			for _, path := range g.Fields {
				if span, leaks := g.Leaks[path]; !leaks || !r.Release.In(span) {
					find(holder, path, true)
				}
			}
		}
	}
}

func (g Gate) usedIn(holder kind.Object) bool {
	return slices.ContainsFunc(g.Fields, func(path string) bool { return find(holder, path, false) })
}

// find reports whether there is a value at a path of a [Gate], and can remove all such.
func find(value any, path string, remove bool) (found bool) {
	switch x := value.(type) {
	case []any:
		for _, item := range x {
			found = find(item, path, remove) || found
		}
	case kind.Object:
		keys, rest, deeper := strings.Cut(path, ".")
		if keys == "*" {
			for _, item := range x {
				found = find(item, rest, remove) || found
			}
			return found
		}
		for key := range strings.SplitSeq(keys, "|") {
			switch item := x[key]; {
			case item == nil:
			case deeper:
				found = find(item, rest, remove) || found
			default:
				if found = true; remove {
					delete(x, key)
				}
			}
		}
	}
	return found
}
