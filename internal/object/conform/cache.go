package conform

import (
	"crypto/sha256"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/lru"
	"github.com/coracle-k8s/coracle/schema"
)

const (
	// capacity bounds the summed weight of the entries. What is parsed takes a few times as much memory.
	capacity = 16 << 20
	// An entry weighs its text and this much, so that many small ones are bounded too.
	overhead = 2 << 10
)

// The servers of a process share parsed schemas, the verdicts on them and their compiled
// rules. Each use of an entry touches it in both caches, so that they hold the same entries.
var (
	byHash = lru.New[[sha256.Size]byte, *Entry](capacity)
	byRoot = lru.New[*schema.Schema, *Entry](capacity)
)

// Parse returns the entry for a schema in canonical JSON. It keeps no part of text.
func Parse(text []byte) (*Entry, error) {
	hash, weight := sha256.Sum256(text), len(text)+overhead
	e, ok := byHash.Get(hash)
	if !ok {
		value, err := jsonx.DecodeObject(text)
		if err != nil {
			return nil, err
		}
		root, err := schema.FromValue(value)
		if err != nil {
			return nil, err
		}
		e = byHash.Add(hash, &Entry{
			Root: root, hash: hash,
			rules: &Rulebook{root: root},
		}, weight)
	}
	return byRoot.Add(e.Root, e, weight), nil
}

// Rules returns the rules of a schema, which may be nil. They are shared if the schema is an Entry's.
func Rules(root *schema.Schema) *Rulebook {
	if e, ok := byRoot.Get(root); ok {
		byHash.Get(e.hash)
		return e.rules
	}
	return &Rulebook{root: root}
}
