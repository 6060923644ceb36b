package manifest

import (
	"crypto/sha256"
	"sync"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// Parsing a CRD's YAML takes far longer than installing it, and each test's server is given the same
// files. So the servers of a process share the JSON of their CRDs, by the hash of the YAML. No other
// kind is kept, since it may hold a secret.
var definitions struct {
	mu     sync.Mutex // guards the other fields
	byHash map[[sha256.Size]byte][]byte
	size   int
}

const (
	// maxCached bounds the bytes of JSON that are kept. Beyond it, the cache starts afresh.
	maxCached = 16 << 20
	// minCached is the size of the smallest document that is worth it.
	minCached = 1 << 10
)

// decodeYAMLOnce is decodeYAML through the cache. Each caller gets a value of its own.
func decodeYAMLOnce(text []byte) (any, error) {
	if len(text) < minCached {
		return decodeYAML(text)
	}
	hash, c := sha256.Sum256(text), &definitions
	c.mu.Lock()
	data := c.byHash[hash]
	c.mu.Unlock()
	if data != nil {
		if value, err := jsonx.Decode(data); err == nil {
			return value, nil
		}
	}
	value, err := decodeYAML(text)
	if object, _ := value.(map[string]any); err != nil || jsonx.String(object, "kind") != "CustomResourceDefinition" {
		return value, err
	}
	data = jsonx.Append(nil, value)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byHash == nil || c.size+len(data) > maxCached {
		c.byHash, c.size = map[[sha256.Size]byte][]byte{}, 0
	}
	c.byHash[hash], c.size = data, c.size+len(data)
	return value, nil
}
