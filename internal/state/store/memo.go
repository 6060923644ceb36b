package store

// maxMemos bounds what one entry remembers.
const maxMemos = 4

// A memo is a node of an immutable list, newest first.
type memo struct {
	key, value any
	next       *memo
}

// Memo returns what build derived from e under key, a comparable value, calling build if need be.
// An entry remembers its few latest keys only, and no error. No lock is held during build, which
// may run twice.
func Memo[T any](e *Entry, key any, build func() (T, error)) (T, error) {
	for m := e.memos.Load(); m != nil; m = m.next {
		if m.key == key {
			value, _ := m.value.(T) // fails only for a nil interface, which is T's zero value
			return value, nil
		}
	}
	value, err := build()
	if err == nil {
		e.memos.Store(&memo{key, value, e.memos.Load().newest(maxMemos-1, key)})
	}
	return value, err
}

// newest returns the first n nodes whose key is not except.
func (m *memo) newest(n int, except any) *memo {
	if m == nil || n == 0 {
		return nil
	}
	if m.key == except {
		return m.next.newest(n, except)
	}
	if rest := m.next.newest(n-1, except); rest != m.next {
		return &memo{m.key, m.value, rest}
	}
	return m
}
