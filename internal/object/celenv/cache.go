package celenv

import (
	"crypto/sha256"

	"github.com/coracle-k8s/coracle/internal/base/lru"
)

// cacheBytes bounds the estimated memory of the programs that a process remembers.
const cacheBytes = 32 << 20

type cacheKey struct {
	scope, expression string
	dialect           dialect
}

type cacheEntry struct {
	program *Program
	err     error
}

// compiled is shared by all the servers of a process.
var compiled = lru.New[cacheKey, cacheEntry](cacheBytes)

func compileCached(key cacheKey, scope *Scope) cacheEntry {
	if entry, ok := compiled.Get(key); ok {
		return entry
	}
	program, err := compile(key.expression, scope, key.dialect)
	size := 1024 + len(key.expression)
	if err != nil {
		size += len(err.Error())
	} else {
		size += program.bytes
	}
	return compiled.Add(key, cacheEntry{program, err}, size)
}

func digestOf(text string) string {
	digest := sha256.Sum256([]byte(text))
	return string(digest[:])
}
