package conform

import (
	"container/list"
	"crypto/sha256"
	"sync"

	"github.com/coracle-k8s/coracle/cel"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/schema"
)

// The cache shares parsed schemas, the verdicts on them and their compiled rules among the
// servers of a process, by the hash of their text. It holds plain values behind a mutex, and no
// channel, timer or context, so servers in different synctest bubbles can use it.

const (
	// capacity bounds the summed weight of the entries. What is parsed takes a few times as much memory.
	capacity = 16 << 20
	// An entry weighs its text and this much, so that many small ones are bounded too.
	overhead = 2 << 10
)

var shared cache

// Parse returns the entry for a schema in canonical JSON. It keeps no part of text.
func Parse(text []byte) (*Entry, error) { return shared.parse(text, capacity) }

// Rules returns a schema's compiled rules, or nil if it has none. They are shared if the schema is an Entry's.
func Rules(root *schema.Schema) *cel.Rules {
	if root == nil {
		return nil
	}
	shared.mu.Lock()
	e := shared.byRoot[root]
	shared.mu.Unlock()
	if e == nil {
		return cel.Compile(root)
	}
	return e.rules()
}

// A cache forgets first what was used longest ago. Those who hold an entry can go on using it.
type cache struct {
	mu     sync.Mutex // guards all fields
	byHash map[[sha256.Size]byte]*list.Element
	byRoot map[*schema.Schema]*Entry
	recent list.List // of *Entry, the latest first
	weight int
}

func (c *cache) parse(text []byte, capacity int) (*Entry, error) {
	hash := sha256.Sum256(text)
	c.mu.Lock()
	e := c.find(hash)
	c.mu.Unlock()
	if e != nil {
		return e, nil
	}
	value, err := jsonx.DecodeObject(text)
	if err != nil {
		return nil, err
	}
	root, err := schema.FromValue(value)
	if err != nil {
		return nil, err
	}
	return c.add(&Entry{
		Root: root, hash: hash, weight: len(text) + overhead,
		formats: sync.OnceValue(func() []string { return unknownFormats(root) }),
		rules:   sync.OnceValue(func() *cel.Rules { return cel.Compile(root) }),
	}, capacity), nil
}

// find needs the mutex.
func (c *cache) find(hash [sha256.Size]byte) *Entry {
	element := c.byHash[hash]
	if element == nil {
		return nil
	}
	c.recent.MoveToFront(element)
	return element.Value.(*Entry)
}

// add returns e, or an equal entry that another caller has added meanwhile.
func (c *cache) add(e *Entry, capacity int) *Entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	if earlier := c.find(e.hash); earlier != nil {
		return earlier
	}
	if c.byHash == nil {
		c.byHash, c.byRoot = map[[sha256.Size]byte]*list.Element{}, map[*schema.Schema]*Entry{}
	}
	c.byHash[e.hash], c.byRoot[e.Root] = c.recent.PushFront(e), e
	for c.weight += e.weight; c.weight > capacity; {
		oldest := c.recent.Remove(c.recent.Back()).(*Entry)
		delete(c.byHash, oldest.hash)
		delete(c.byRoot, oldest.Root)
		c.weight -= oldest.weight
	}
	return e
}
