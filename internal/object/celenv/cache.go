package celenv

import (
	"crypto/sha256"
	"sync"
)

// cacheBytes bounds the estimated memory of the programs that a process remembers.
const cacheBytes = 32 << 20

type cacheKey struct {
	scope, expression string
	libraries         Libraries
}

type cacheEntry struct {
	program *Program
	err     error
}

// A cache has two generations. When the young one is full, the old one is
// dropped with all that was not used meanwhile. It holds plain values, so that
// servers in different synctest bubbles can share it.
type cache struct {
	mu         sync.Mutex // guards the rest
	young, old map[cacheKey]cacheEntry
	youngBytes int
}

// compiled is shared by all the servers of a process.
var compiled cache

func (c *cache) get(key cacheKey) (cacheEntry, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, ok := c.young[key]
	if !ok {
		if entry, ok = c.old[key]; ok {
			c.keep(key, entry)
		}
	}
	return entry, ok
}

func (c *cache) put(key cacheKey, entry cacheEntry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keep(key, entry)
}

func (c *cache) keep(key cacheKey, entry cacheEntry) {
	size := 1024 + len(key.expression)
	if entry.err != nil {
		size += len(entry.err.Error())
	} else {
		size += entry.program.bytes
	}
	if size > cacheBytes/2 {
		return
	}
	if c.young == nil || c.youngBytes+size > cacheBytes/2 {
		c.old, c.young, c.youngBytes = c.young, map[cacheKey]cacheEntry{}, 0
	}
	c.young[key] = entry
	c.youngBytes += size
}

func digestOf(text string) string {
	digest := sha256.Sum256([]byte(text))
	return string(digest[:])
}
