package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/internal/state/tally"
	"github.com/coracle-k8s/coracle/storage"
)

// Claims are stored nowhere but in the objects that hold them, so none can leak or be lost. The check at the
// commit (shared.go) keeps two objects from taking the same. A reservation only keeps the writes of one
// server from choosing the same, so that none has to choose again and be admitted a second time.

// A claimTable knows what is taken among the objects of one kind, as one of its versions shows them.
type claimTable struct {
	mu       sync.Mutex // guards the fields below
	objects  tally.Tally[[]string]
	holders  map[string]int
	reserved map[string]*attempt
}

func newClaimTable(view *registry.View) *claimTable {
	t := &claimTable{holders: map[string]int{}, reserved: map[string]*attempt{}}
	t.objects.Resource = view.Resource.Stored
	t.objects.Read = func(e *store.Entry) (claims []string, _ error) {
		if object, err := view.Read(context.Background(), e); err == nil { // an unreadable object holds nothing
			for _, claim := range view.Resource.Claims(object) {
				claims = append(claims, strings.Clone(claim))
			}
		}
		slices.Sort(claims)
		return slices.Compact(claims), nil
	}
	t.objects.Count = func(claims []string, sign int) {
		for _, claim := range claims {
			t.holders[claim] += sign
			if t.holders[claim] == 0 {
				delete(t.holders, claim)
			}
		}
	}
	return t
}

// withClaims calls use with the kind's table, locked and up to date.
func (a *attempt) withClaims(use func(t *claimTable)) {
	known, found := a.engine.claimTables.Load(a.view)
	if !found {
		known, _ = a.engine.claimTables.LoadOrStore(a.view, newClaimTable(a.view))
	}
	t := known.(*claimTable)
	t.mu.Lock()
	defer t.mu.Unlock()
	_ = t.objects.Update(a.engine.Store) // its Read never fails
	use(t)
}

// heldByOther reports whether a stored object other than the attempt's has a claim.
func (t *claimTable) heldByOther(a *attempt, claim string) bool {
	others := t.holders[claim]
	if a.stored != nil {
		if _, own := slices.BinarySearch(t.objects.Of(a.key), claim); own {
			others--
		}
	}
	return others > 0
}

// claimed reports whether another object has a claim, or is about to. If not, the claim is reserved for this attempt.
func (a *attempt) claimed(claim string) (taken bool) {
	a.withClaims(func(t *claimTable) {
		rival := t.reserved[claim]
		if rival == a {
			return // the answer stays, and the commit finds out if another replica has taken it since
		}
		taken = t.heldByOther(a, claim) || rival != nil && !a.updatesSameObject(rival)
		if !taken && rival == nil && !a.DryRun {
			t.reserved[claim], a.reserved = a, append(a.reserved, claim)
		}
	})
	return taken
}

// updatesSameObject reports whether both attempts are updates of one object. At most one of them can commit.
func (a *attempt) updatesSameObject(other *attempt) bool {
	return a.stored != nil && other.stored != nil && a.key == other.key
}

// releaseClaims ends the attempt's reservations, except for some, which are sorted.
func (a *attempt) releaseClaims(except []string) {
	if len(a.reserved) == 0 {
		return
	}
	a.withClaims(func(t *claimTable) {
		a.reserved = slices.DeleteFunc(a.reserved, func(claim string) bool {
			_, kept := slices.BinarySearch(except, claim)
			if !kept {
				delete(t.reserved, claim)
			}
			return !kept
		})
	})
}

// claim makes it a condition of the commit that no other object has what the new object claims and the old one did not.
func (a *attempt) claim(context.Context) error {
	claimsOf := a.view.Resource.Claims
	if claimsOf == nil || a.DryRun && a.view.Resource.Traits.DryRunClaimsNothing {
		return nil
	}
	var before []string
	if a.old != nil {
		before = slices.Sorted(slices.Values(claimsOf(a.old)))
	}
	a.newClaims = slices.DeleteFunc(slices.Sorted(slices.Values(claimsOf(a.object))), func(claim string) bool {
		_, had := slices.BinarySearch(before, claim)
		return had
	})
	a.releaseClaims(a.newClaims)
	if len(a.newClaims) > 0 {
		a.admission.Conditions = append(a.admission.Conditions, admit.Condition{Scope: storage.Key{Resource: a.key.Resource}, Check: a.checkClaims})
	}
	return nil
}

// checkClaims refuses a claim that another object holds, whether or not the kind's functions have looked.
// If they were told that it was free, they get to choose again.
func (a *attempt) checkClaims() error {
	if len(a.newClaims) == 0 {
		return nil
	}
	var lost int
	a.withClaims(func(t *claimTable) {
		lost = slices.IndexFunc(a.newClaims, func(claim string) bool { return t.heldByOther(a, claim) })
	})
	switch {
	case lost < 0:
		return nil
	case slices.Contains(a.reserved, a.newClaims[lost]):
		return storage.ErrConflict
	}
	name := jsonx.String(a.object, "metadata", "name")
	return apierrors.NewConflict(a.view.Resource.GroupResource(), name, fmt.Errorf("another object holds the claim %q", a.newClaims[lost]))
}
