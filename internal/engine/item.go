package engine

import (
	"strconv"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

// An Item is an object as its view shows it. Revision is the resourceVersion
// to report, and zero for an object that was never stored.
type Item struct {
	Entry    *store.Entry
	Revision int64
}

// SplitJSON gives the object with its resourceVersion in two parts. The head
// is appended to dst. The rest is the entry's own, and must not be modified.
func (it Item) SplitJSON(dst []byte) (head, rest []byte) {
	if it.Revision == 0 {
		return dst, it.Entry.Data
	}
	return it.Entry.SplitJSON(dst, it.Revision)
}

// Decode returns the object with its resourceVersion.
func (it Item) Decode() (kind.Object, error) {
	object, err := jsonx.DecodeObject(it.Entry.Data)
	if err == nil && it.Revision != 0 {
		jsonx.Set(object, strconv.FormatInt(it.Revision, 10), "metadata", "resourceVersion")
	}
	return object, err
}
