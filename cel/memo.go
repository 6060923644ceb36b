package cel

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"sync"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

const (
	// memoRules is the number of rules from which digesting a value is cheaper than evaluating them.
	memoRules = 8
	// memoEntries bounds a memo. A full one starts again.
	memoEntries = 4096
)

// A memo spares a part of an object, such as the spec during a write to the status, from being evaluated again
// and again. An unchanged value may still fail, since the rules may have changed. So the memo holds the digests
// of the values that have passed these very rules, without a warning, as their own old value.
type memo struct {
	mu    sync.Mutex // guards costs
	costs map[[sha256.Size]byte]uint64
}

// visitRemembered is visit for a node with a memo.
func (e *evaluation) visitRemembered(n *node, value, old any, nearest *comparison) {
	key, ok := digestIfSame(value, old)
	if !ok {
		e.visit(n, value, old, nearest)
		return
	}
	if cost, ok := n.memo.get(key); ok && cost <= e.budget {
		e.budget -= cost
		return
	}
	budget, said := e.budget, len(e.errs)+len(e.warnings)
	e.visit(n, value, old, nearest)
	if !e.stopped && said == len(e.errs)+len(e.warnings) {
		n.memo.put(key, budget-e.budget)
	}
}

func (m *memo) get(key [sha256.Size]byte) (cost uint64, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	cost, ok = m.costs[key]
	return cost, ok
}

func (m *memo) put(key [sha256.Size]byte, cost uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.costs == nil || len(m.costs) >= memoEntries {
		m.costs = map[[sha256.Size]byte]uint64{}
	}
	m.costs[key] = cost
}

func digestIfSame(value, old any) (digest [sha256.Size]byte, same bool) {
	if old == nil || !jsonx.Equal(value, old) {
		return digest, false
	}
	text := appendExact(make([]byte, 0, 1024), value)
	if !bytes.Equal(text, appendExact(make([]byte, 0, len(text)), old)) {
		return digest, false
	}
	return sha256.Sum256(text), true
}

// appendExact encodes a value so that 1 and 1.0 differ, as they do to CEL but not in JSON.
func appendExact(dst []byte, value any) []byte {
	switch value := value.(type) {
	case map[string]any:
		dst = append(dst, '{')
		for _, key := range sortedKeys(value) {
			dst = appendExact(jsonx.AppendString(dst, key), value[key])
		}
		return append(dst, '}')
	case []any:
		dst = append(dst, '[')
		for _, item := range value {
			dst = appendExact(dst, item)
		}
		return append(dst, ']')
	case float64:
		return binary.BigEndian.AppendUint64(append(dst, '~'), math.Float64bits(value))
	default:
		return append(jsonx.Append(dst, value), ',')
	}
}
