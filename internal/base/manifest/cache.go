package manifest

import (
	"crypto/sha256"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/lru"
)

// Parsing a CRD's YAML takes far longer than installing it, and each test's server is given the same
// files. So the servers of a process share the JSON of their CRDs, by the hash of the YAML. No other
// kind is kept, since it may hold a secret.
var definitions = lru.New[[sha256.Size]byte, []byte](maxCached)

const (
	// maxCached bounds the bytes of JSON that are kept.
	maxCached = 16 << 20
	// minCached is the size of the smallest document that is worth it.
	minCached = 1 << 10
)

// decodeYAMLOnce is DecodeYAML through the cache. Each caller gets a value of its own.
func decodeYAMLOnce(text []byte) (any, error) {
	if len(text) < minCached {
		return DecodeYAML(text)
	}
	hash := sha256.Sum256(text)
	if data, ok := definitions.Get(hash); ok {
		if value, err := jsonx.Decode(data); err == nil {
			return value, nil
		}
	}
	value, err := DecodeYAML(text)
	if object, _ := value.(map[string]any); err != nil || jsonx.String(object, "kind") != "CustomResourceDefinition" {
		return value, err
	}
	data := jsonx.Append(nil, value)
	definitions.Add(hash, data, max(len(data), minCached))
	return value, nil
}
