package cel

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/object/celenv"
)

// A site is a node, and where it lies in its schema.
type site struct {
	*node
	path *field.Path
	// within are the lists and maps around the node, from the outside in.
	within []site
}

// children returns the sites just below s.
func (s site) children() []site {
	var all []site
	inside, around := append(s.within[:len(s.within):len(s.within)], s), s.within
	if s.schema.AdditionalAllowed != nil { // the reference prices it as a map
		around = inside
	}
	for _, p := range s.properties {
		all = append(all, site{p, s.path.Child("properties").Key(p.name), around})
	}
	if s.values != nil {
		all = append(all, site{s.values, s.path.Child("additionalProperties"), inside})
	}
	if s.items != nil {
		all = append(all, site{s.items, s.path.Child("items"), inside})
	}
	return all
}

func (s site) rulePath(i int) *field.Path { return s.path.Child("x-kubernetes-validations").Index(i) }

// uncorrelated returns the outermost list around s whose items have no old value, or nil.
func (s site) uncorrelated() *field.Path {
	for _, outer := range s.within {
		if outer.items != nil && outer.schema.ListType != "map" {
			return outer.path
		}
	}
	return nil
}

// occurrences is how often one object can make the site's rules run.
func (s site) occurrences() uint64 {
	n := uint64(1)
	for _, outer := range s.within {
		_, limit := boundOf(outer.schema)
		if *limit == nil {
			return s.self.MostInRequest()
		}
		n = celenv.Multiply(n, uint64(max(**limit, 0)))
	}
	return n
}
