package crd

import (
	"fmt"
	"slices"

	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// names are those that a definition asks for, or those that it has been given.
type names struct {
	plural, singular, kind, listKind string
	shortNames, categories           []string
}

func namesOf(o kind.Object) names {
	return names{
		plural: jsonx.String(o, "plural"), singular: jsonx.String(o, "singular"),
		kind: jsonx.String(o, "kind"), listKind: jsonx.String(o, "listKind"),
		shortNames: jsonx.Strings(o, "shortNames"), categories: jsonx.Strings(o, "categories"),
	}
}

// object is the normalized form.
func (n names) object() kind.Object {
	o := kind.Object{"plural": n.plural, "kind": n.kind}
	setText(o, "singular", n.singular)
	setText(o, "listKind", n.listKind)
	if len(n.shortNames) > 0 {
		o["shortNames"] = jsonx.FromStrings(n.shortNames)
	}
	if len(n.categories) > 0 {
		o["categories"] = jsonx.FromStrings(n.categories)
	}
	return o
}

// setText sets a field that is left out when it is empty.
func setText(o kind.Object, key, text string) {
	if text != "" {
		o[key] = text
	}
}

func (n names) equal(other names) bool {
	return n.plural == other.plural && n.singular == other.singular && n.kind == other.kind && n.listKind == other.listKind &&
		slices.Equal(n.shortNames, other.shortNames) && slices.Equal(n.categories, other.categories)
}

// claims are the names that the definitions of one group have been given. Those in paths and those of kinds do not clash.
type claims struct{ resources, kinds sets.Set[string] }

func claimsOf(definitions []*summary) claims {
	c := claims{make(sets.Set[string], 2*len(definitions)), make(sets.Set[string], 2*len(definitions))}
	for _, s := range definitions {
		n := &s.status.accepted
		c.resources.Insert(n.plural, n.singular).Insert(n.shortNames...)
		c.kinds.Insert(n.kind, n.listKind)
	}
	return c
}

// grant returns the names that a definition has after it asked for others. Each is granted by itself,
// but short names all together. The condition tells of the last conflict.
//
// The claims include the definition's own, as on the reference: its singular cannot later become a short name.
func (c claims) grant(held, wanted names) (names, condition) {
	outcome := condition{kind: namesAccepted, status: isTrue, reason: "NoConflicts", message: "no conflicts found"}
	take := func(held *string, wanted string, used sets.Set[string], reason string) {
		if wanted == *held || !used.Has(wanted) {
			*held = wanted
		} else {
			outcome.status, outcome.reason, outcome.message = isFalse, reason, inUse(wanted).Error()
		}
	}
	take(&held.plural, wanted.plural, c.resources, "PluralConflict")
	take(&held.singular, wanted.singular, c.resources, "SingularConflict")
	if err := c.shortNamesInUse(held.shortNames, wanted.shortNames); err != nil {
		outcome.status, outcome.reason, outcome.message = isFalse, "ShortNamesConflict", err.Error()
	} else {
		held.shortNames = wanted.shortNames
	}
	take(&held.kind, wanted.kind, c.kinds, "KindConflict")
	take(&held.listKind, wanted.listKind, c.kinds, "ListKindConflict")
	held.categories = wanted.categories
	return held, outcome
}

// maxListed bounds the conflicts or violations that a condition's message lists.
const maxListed = 100

func (c claims) shortNamesInUse(held, wanted []string) error {
	var errs []error
	own := sets.New(held...)
	for _, name := range wanted {
		if !own.Has(name) && c.resources.Has(name) && len(errs) < maxListed {
			errs = append(errs, inUse(name))
		}
	}
	return utilerrors.NewAggregate(errs)
}

func inUse(name string) error { return fmt.Errorf("%q is already in use", name) }
