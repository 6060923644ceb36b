package record

import (
	"cmp"
	"slices"

	"github.com/coracle-k8s/coracle/storage"
)

// SortByAge puts objects in the order in which a restore must number them: the oldest first.
//
// A server takes an object that is younger than the definition of its resource to have been written under
// that definition, and serves it without pruning or defaults. A definition is named after its resource,
// so among objects of one revision, whose order is not known, those with such a name come last.
func SortByAge(objects []storage.Record) {
	rank := map[string]int{}
	for _, r := range objects {
		rank[r.Key.Resource] = 1
	}
	slices.SortStableFunc(objects, func(a, b storage.Record) int {
		return cmp.Or(cmp.Compare(a.Revision, b.Revision), rank[a.Key.Name]-rank[b.Key.Name])
	})
}
