package ledger

import "testing"

func TestScopesLastAsLongAsTheirObjects(t *testing.T) {
	l, a, b := New(0), Key{"pods", "x", "a"}, Key{"pods", "y", "b"}
	for _, step := range []struct {
		key                          Key
		revision, previous, inX, all int64
	}{{a, 2, 0, 2, 2}, {b, 3, 0, 2, 3}, {a, 4, 2, 4, 4}, {a, 0, 4, 0, 4}, {b, 0, 3, 0, 0}} {
		previous := l.Set(step.key, step.revision)
		if inX, all := l.Revision(Key{"pods", "x", ""}), l.Revision(Key{Resource: "pods"}); previous != step.previous || inX != step.inX || all != step.all {
			t.Errorf("%+v: got %d, %d and %d", step, previous, inX, all)
		}
	}
	if len(l.objects)+len(l.scopes) != 0 {
		t.Errorf("left over: %+v", l)
	}
}
