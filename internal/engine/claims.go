package engine

import (
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// Claims are not kept anywhere but in the objects that hold them, so none can
// leak or be lost. The guard on the whole resource keeps two writes from taking the same.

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
		claims, _ := store.Memo(entry, resource.Kind, func() ([]string, error) { // an unreadable object holds nothing
			object, err := registry.Decode(entry)
			if err != nil {
				return nil, err
			}
			claims := resource.Claims(object)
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

// claimsMore reports whether the new object claims something that the old one did not.
func (a *attempt) claimsMore() bool {
	claimsOf := a.view.Resource.Claims
	if claimsOf == nil {
		return false
	}
	var before []string
	if a.old != nil {
		before = slices.Sorted(slices.Values(claimsOf(a.old)))
	}
	return slices.ContainsFunc(claimsOf(a.object), func(claim string) bool {
		_, had := slices.BinarySearch(before, claim)
		return !had
	})
}
