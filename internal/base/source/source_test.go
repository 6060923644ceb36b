package source

import (
	"regexp"
	"testing"
	"time"
)

func TestASeedDecidesEveryValue(t *testing.T) {
	form := regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12} [b-z2-9]{5}$`)
	next := func(s *Source) string { return s.UID() + " " + s.Suffix() }
	first, twin, others := New(time.Now, [32]byte{1}), New(time.Now, [32]byte{1}), []*Source{System(), System()}
	seen := map[string]bool{}
	for range 1000 {
		got := next(first)
		if again := next(twin); got != again {
			t.Fatalf("one seed gave %q and %q", got, again)
		}
		for _, value := range []string{got, next(others[0]), next(others[1])} {
			if seen[value] || !form.MatchString(value) {
				t.Fatalf("%q is repeated or malformed", value)
			}
			seen[value] = true
		}
	}
}
