// Package lru is the bounded cache that all of Coracle uses. It holds plain values behind a mutex,
// with no goroutine, channel or timer, so servers in different synctest bubbles can share one.
package lru

import (
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// A Cache drops the values that were used longest ago once their weights add up to more than its capacity.
type Cache[K comparable, V any] struct {
	capacity int

	mu      sync.Mutex // guards the fields below
	entries *simplelru.LRU[K, entry[V]]
	weight  int
}

type entry[V any] struct {
	value   V
	weight  int
	expires time.Time // zero means never
}

// New returns an empty Cache.
func New[K comparable, V any](capacity int) *Cache[K, V] {
	return NewReleasing[K](capacity, func(V) {})
}

// NewReleasing is New for values that hold something. Release is called for each that leaves, and must not use the Cache.
func NewReleasing[K comparable, V any](capacity int, release func(V)) *Cache[K, V] {
	c := &Cache[K, V]{capacity: capacity}
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ K, e entry[V]) { // only a size below 1 fails
		c.weight -= e.weight
		release(e.value)
	})
	return c
}

// Clear drops every value.
func (c *Cache[K, V]) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Purge()
}

// Get returns the value of a key, unless it is absent or has expired.
func (c *Cache[K, V]) Get(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.find(key)
}

// Add stores a value and returns it. If the key has a value already, Add keeps and returns that one,
// so callers who raced to compute it share the result. A value heavier than the capacity is not stored.
func (c *Cache[K, V]) Add(key K, value V, weight int) V {
	c.mu.Lock()
	defer c.mu.Unlock()
	if earlier, ok := c.find(key); ok {
		return earlier
	}
	c.store(key, entry[V]{value: value, weight: weight})
	return value
}

// Set stores a value in place of any earlier one. A value heavier than the capacity is not stored.
func (c *Cache[K, V]) Set(key K, value V, weight int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.store(key, entry[V]{value: value, weight: weight})
}

// AddFor stores a value of weight 1 that expires, in place of any earlier one. It does nothing if life is not positive.
func (c *Cache[K, V]) AddFor(key K, value V, life time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if life > 0 {
		c.store(key, entry[V]{value, 1, time.Now().Add(life)})
	}
}

func (c *Cache[K, V]) find(key K) (value V, ok bool) {
	e, ok := c.entries.Get(key)
	if ok && !e.expires.IsZero() && time.Now().After(e.expires) {
		c.entries.Remove(key)
		return value, false
	}
	return e.value, ok
}

func (c *Cache[K, V]) store(key K, e entry[V]) {
	c.entries.Remove(key)
	if e.weight <= c.capacity {
		c.entries.Add(key, e)
		c.weight += e.weight
	}
	for c.weight > c.capacity {
		c.entries.RemoveOldest()
	}
}
