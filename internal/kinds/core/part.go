package core

import (
	"slices"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/engine/part"
)

// Part brings the kinds. ServiceAccount gets the subresource that issues its tokens.
func Part(token kind.Subresource) part.Part {
	kinds := Kinds()
	account := &kinds[slices.IndexFunc(kinds, func(k kind.Kind) bool { return k.Name == "ServiceAccount" })].Versions[0]
	account.Subresources = append(account.Subresources, token)
	return part.Part{Kinds: kinds}
}
