package lru

import (
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheMostRecentValuesThatFitAreKept(t *testing.T) {
	const capacity = 30
	c, r := New[int, int](capacity), rand.New(rand.NewPCG(1, 2))
	var model []int // the keys, the latest last. Each weighs as much as it counts.
	values := map[int]int{}
	for step := range 5000 {
		key := 1 + r.IntN(1+r.IntN(capacity+5))
		held := slices.Contains(model, key)
		if r.IntN(2) == 0 {
			if got, ok := c.Get(key); ok != held || ok && got != values[key] {
				t.Fatalf("step %d: Get(%d) = %d, %t while it should hold %v", step, key, got, ok, model)
			}
			if !held {
				continue
			}
		} else {
			if !held {
				values[key] = step
			}
			if got := c.Add(key, step, key); got != values[key] {
				t.Fatalf("step %d: Add(%d) = %d, want %d", step, key, got, values[key])
			}
		}
		if key <= capacity {
			model = append(slices.DeleteFunc(model, func(k int) bool { return k == key }), key)
		}
		for sum(model) > capacity {
			model = model[1:]
		}
	}
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}

func TestValuesExpireAndBubblesShareACache(t *testing.T) {
	c := New[string, int](3)
	c.Add("lasting", 1, 1)
	for range 2 {
		synctest.Test(t, func(t *testing.T) {
			c.AddFor("never", 1, 0)
			c.AddFor("brief", 1, time.Hour)
			c.AddFor("brief", 1, time.Second) // replaces it
			for _, want := range []bool{true, false} {
				_, never := c.Get("never")
				_, brief := c.Get("brief")
				_, lasting := c.Get("lasting")
				if never || brief != want || !lasting {
					t.Errorf("at %v: never %t, brief %t, lasting %t", time.Now(), never, brief, lasting)
				}
				time.Sleep(2 * time.Second)
			}
		})
	}
}
