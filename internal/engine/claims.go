package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Claims are not kept anywhere but in the objects that hold them, so none can
// leak or be lost. The guard on the whole resource keeps two writes from taking the same.

// claimsKey remembers the claims of an object at one version, since Claims reads each version by its own fields.
type claimsKey struct{ view *registry.View }

// claimed reports whether another object of the attempt's snapshot has a claim.
func (a *attempt) claimed(claim string) bool {
	if a.taken != nil {
		return a.taken[claim]
	}
	resource := a.view.Resource
	own := keyOf(a.view, a.Namespace, jsonx.String(a.object, "metadata", "name"))
	a.taken = make(map[string]bool, a.snapshot.Count(resource.Stored))
	for entry := range a.snapshot.Range(resource.Stored, "", storage.Key{}) {
		if entry.Key == own && a.stored != nil {
			continue
		}
		claims, _ := store.Memo(entry, claimsKey{a.view}, func() ([]string, error) { // an unreadable object holds nothing
			object, err := a.view.Read(context.Background(), entry)
			if err != nil {
				return nil, err
			}
			claims := slices.Clone(resource.Claims(object))
			for i := range claims {
				claims[i] = strings.Clone(claims[i])
			}
			return claims, nil
		})
		for _, claim := range claims {
			a.taken[claim] = true
		}
	}
	return a.taken[claim]
}

// newClaims returns what the new object claims and the old one did not.
func (a *attempt) newClaims() []string {
	claimsOf := a.view.Resource.Claims
	if claimsOf == nil {
		return nil
	}
	var before []string
	if a.old != nil {
		before = slices.Sorted(slices.Values(claimsOf(a.old)))
	}
	return slices.DeleteFunc(slices.Clone(claimsOf(a.object)), func(claim string) bool {
		_, had := slices.BinarySearch(before, claim)
		return had
	})
}

// checkClaims refuses a claim that another object holds, whether or not the kind's functions have looked.
func (a *attempt) checkClaims() error {
	for _, claim := range a.newClaims() {
		if a.claimed(claim) {
			name := jsonx.String(a.object, "metadata", "name")
			return apierrors.NewConflict(a.view.Resource.GroupResource(), name, fmt.Errorf("another object holds the claim %q", claim))
		}
	}
	return nil
}
