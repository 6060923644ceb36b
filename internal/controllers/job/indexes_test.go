package job

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAnIndexSetAgreesWithAList(t *testing.T) {
	const limit = 30
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() (set indexSet, has [limit]bool) {
		for range random.IntN(25) {
			i := random.IntN(limit)
			set, has[i] = set.with([]interval{{i, i}}), true
		}
		return set, has
	}
	for range 500 {
		set, has := draw()
		other, otherHas := draw()
		var missing []int
		shared := 0
		for i := range limit {
			if set.has(i) != has[i] {
				t.Fatalf("%v has %d: got %v", set, i, !has[i])
			}
			if !has[i] {
				missing = append(missing, i)
			} else if otherHas[i] {
				shared++
			}
		}
		if !slices.Equal(slices.Collect(set.missing(limit)), missing) || set.size() != limit-len(missing) || set.shared(other) != shared {
			t.Fatalf("%v should lack %v, and share %d with %v", set, missing, shared, other)
		}
		if again := parseIndexes(set.String(), limit); !slices.Equal(again, set) {
			t.Fatalf("%v is read as %v", set, again)
		}
	}
}

func TestIndexesPastTheLimitAndMalformedOnesAreLeftOut(t *testing.T) {
	if got := parseIndexes("0-1,x,-3,7-5,4,6-20,30", 9).String(); got != "0,1,4,6-8" {
		t.Errorf("got %s, want 0,1,4,6-8", got)
	}
}
