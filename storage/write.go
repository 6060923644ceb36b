package storage

// A Write changes one key.
type Write struct {
	Key      Key
	Revision int64  // that the key must be at; zero means absent
	Value    []byte // JSON without resourceVersion, or any bytes under a [Cipher]; nil deletes the key, which must exist
	Guards   []Guard
}

// A Guard makes a write depend on another key being at Revision, where zero
// means absent.
//
// A Guard whose Key has no Name covers a resource's objects: those of its
// Namespace, or all if that is empty. It fails if one that is present was written
// after Revision, and holds if none was written or deleted since. Between the
// two, the Backend chooses.
type Guard struct {
	Key      Key
	Revision int64
	// Mutual relaxes a Guard whose Key has no Name: it has to fail only if a write after Revision
	// had a Mutual Guard of the same Key. In return it may fail after any write with a Mutual Guard,
	// so a Backend need keep only a fixed number of revisions for all of them. A Backend that
	// ignores the field is correct, but its guarded writes lose races against all others.
	Mutual bool
}

// MutualScopes returns the keys of the write's Mutual guards.
func (w Write) MutualScopes() (scopes []Key) {
	for _, g := range w.Guards {
		if g.Mutual && g.Key.Name == "" {
			scopes = append(scopes, g.Key)
		}
	}
	return scopes
}

// Allowed reports whether the write's conditions hold, for a Backend that checks
// them itself. Given a key, revisionOf returns its revision, or zero if it is
// absent. Given a key with no Name, it returns that of the latest write to the
// objects that the key covers.
func (w Write) Allowed(revisionOf func(Key) int64) bool {
	if revisionOf(w.Key) != w.Revision || w.Value == nil && w.Revision == 0 {
		return false
	}
	for _, g := range w.Guards {
		if g.Key.Name == "" {
			if revisionOf(g.Key) > g.Revision {
				return false
			}
		} else if revisionOf(g.Key) != g.Revision {
			return false
		}
	}
	return true
}
