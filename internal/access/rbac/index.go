package rbac

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/btree"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// An index holds the grants of all bindings at one revision, ordered by their holders. It is
// immutable. The next one shares its tree, and differs by the changes in the store's log, so neither a
// decision nor the write of a binding costs more as other bindings are added. Roles need no index:
// they are found by name in the snapshot.
type index struct {
	epoch    int
	revision int64
	changed  [2]int64
	grants   *btree.BTreeG[item]
}

// An item is a grant, or without one the place before a holder's grants.
type item struct {
	holder holder
	*grant
}

func less(a, b item) bool {
	if c := strings.Compare(a.holder.namespace, b.holder.namespace); c != 0 {
		return c < 0
	}
	if c := strings.Compare(a.holder.name, b.holder.name); c != 0 {
		return c < 0
	}
	if a.holder.isGroup != b.holder.isGroup {
		return b.holder.isGroup
	}
	return b.grant != nil && (a.grant == nil || compareGrants(a.grant, b.grant) < 0)
}

func compareGrants(a, b *grant) int {
	return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Binding, b.Binding), a.position-b.position)
}

func bindingsChanged(s *store.Snapshot) [2]int64 {
	return [2]int64{s.Changed(clusterRoleBindings), s.Changed(roleBindings)}
}

// A view is the roles and the bindings at one revision.
type view struct {
	*index
	snapshot *store.Snapshot
}

// view returns the latest state that this process has seen.
func (a *Authorizer) view() view {
	v := view{a.index.Load(), a.store.Snapshot()}
	if v.index != nil && v.changed == bindingsChanged(v.snapshot) {
		return v
	}
	a.indexing.Lock()
	defer a.indexing.Unlock()
	v = view{a.index.Load(), a.store.Snapshot()}
	if v.index == nil || v.changed != bindingsChanged(v.snapshot) {
		v.index = v.advance(a.store, v.snapshot)
		a.index.Store(v.index)
	}
	return v
}

// advance returns the index of a later snapshot. The receiver may be nil.
func (x *index) advance(s *store.Store, to *store.Snapshot) *index {
	next := &index{epoch: to.Epoch(), revision: to.Revision(), changed: bindingsChanged(to)}
	if x != nil && x.epoch == next.epoch {
		next.grants = x.grants.Clone()
		if next.replay(s, clusterRoleBindings, x.revision) && next.replay(s, roleBindings, x.revision) {
			return next
		}
	}
	next.grants = btree.NewG(16, less)
	for _, resource := range []string{clusterRoleBindings, roleBindings} {
		for entry := range to.Range(resource, "", storage.Key{}) {
			next.apply(store.Change{After: entry})
		}
	}
	return next
}

// replay applies a resource's changes up to the index's revision, unless the log no longer has them.
func (x *index) replay(s *store.Store, resource string, after int64) bool {
	cursor, err := s.Watch(resource, after)
	if err != nil {
		return false
	}
	for {
		change, ok, err := cursor.PollUpTo(x.revision)
		if !ok {
			return err == nil && s.Snapshot().Revision() >= x.revision
		}
		x.apply(change)
	}
}

func (x *index) apply(change store.Change) {
	if change.Before != nil {
		for _, g := range grantsOf(change.Before) {
			x.grants.Delete(item{g.holder, g})
		}
	}
	if change.After != nil {
		for _, g := range grantsOf(change.After) {
			x.grants.ReplaceOrInsert(item{g.holder, g})
		}
	}
}

// appendGrants appends those to a user by the bindings of one namespace, or
// of the cluster if it is empty: one for each binding, in the order of their names.
func (x *index) appendGrants(dst []*grant, u *auth.User, namespace string) []*grant {
	start := len(dst)
	h := holder{namespace: namespace, name: u.Name}
	collect := func(i item) bool {
		if i.holder != h {
			return false
		}
		dst = append(dst, i.grant)
		return true
	}
	x.grants.AscendGreaterOrEqual(item{holder: h}, collect)
	for _, group := range u.Groups {
		h.name, h.isGroup = group, true
		x.grants.AscendGreaterOrEqual(item{holder: h}, collect)
	}
	slices.SortFunc(dst[start:], compareGrants)
	return dst[:start+len(slices.CompactFunc(dst[start:], func(a, b *grant) bool { return a.Binding == b.Binding }))]
}
