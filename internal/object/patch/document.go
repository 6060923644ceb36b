package patch

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// Limits on what a JSON patch may do. The first two are the reference's.
const (
	maxCopied  = 3 << 20 // bytes that all copy operations add
	maxDepth   = 10000
	maxShifted = 200_000_000 // items that insertions and removals move along, which take a fraction of a second
)

var errTooSlow = errors.New("the JSON patch inserts into or removes from long lists too often; replace the lists instead")

// A document is a JSON value under a JSON patch.
//
// The reference is laxer than RFC 6902: an absent member reads as null and can be replaced, and
// a negative index counts from the end. Its library takes the limit on copies from a global
// variable, and that library's successor is strict, so neither serves here.
type document struct {
	root            any
	copied, shifted int
}

func applyOperations(object map[string]any, operations []operation) (any, error) {
	d := &document{root: object}
	if slices.ContainsFunc(operations, reachesManagers) { // their entries are shared with the stored object
		if entries := jsonx.List(object, "metadata", "managedFields"); entries != nil {
			jsonx.Set(object, jsonx.Clone(entries), "metadata", "managedFields")
		}
	}
	for _, op := range operations {
		if !d.apply(op) {
			return nil, d.explain(op)
		}
		if d.shifted > maxShifted {
			return nil, errTooSlow
		}
	}
	if deeper(d.root, maxDepth) {
		return nil, errors.New("the patched object exceeded max depth")
	}
	return d.root, nil
}

func reachesManagers(op operation) bool {
	return op.name == "move" || strings.Contains(op.path, "managedFields")
}

func (d *document) apply(op operation) bool {
	if op.whole {
		return d.applyToRoot(op)
	}
	value := op.value
	switch op.name {
	case "add":
		return d.add(d.find(op.path), jsonx.Clone(value))
	case "replace":
		return d.find(op.path).set(jsonx.Clone(value))
	case "remove":
		return d.remove(d.find(op.path))
	case "test":
		found, ok := d.find(op.path).get()
		return ok && reflect.DeepEqual(found, value) // 1.0 is not 1, as on the reference
	case "move":
		source := d.find(op.from)
		found, _ := source.get()
		return d.remove(source) && d.add(d.find(op.path), found)
	case "copy":
		found, ok := d.find(op.from).get()
		if !ok || deeper(found, maxDepth) {
			return false
		}
		d.copied += len(jsonx.Append(nil, found))
		return d.copied <= maxCopied && d.add(d.find(op.path), jsonx.Clone(found))
	}
	return false
}

// explain says why an operation has failed, in the reference's words for the common causes.
func (d *document) explain(op operation) error {
	at := d.find(op.path)
	_, inList := at.container.([]any)
	_, inObject := at.container.(map[string]any)
	switch missing := !inList && !inObject; {
	case !slices.Contains([]string{"add", "remove", "replace", "test", "move", "copy"}, op.name):
		return errors.New("Unexpected kind: " + op.name)
	case op.name == "move" || op.name == "copy":
		return fmt.Errorf("%s operation from %s to %s does not apply", op.name, op.from, op.path)
	case op.name == "test" && missing && !op.whole:
		return fmt.Errorf("test operation does not apply: is missing path: %s: missing value", op.path)
	case op.name == "test":
		return fmt.Errorf("testing value %s failed: %w", op.path, ErrTestFailed)
	case op.name == "replace" && missing:
		return fmt.Errorf("replace operation does not apply: doc is missing path: %s: missing value", op.path)
	case op.name == "replace":
		return fmt.Errorf("replace operation does not apply: doc is missing key: %s: missing value", op.path)
	case missing:
		return fmt.Errorf("%s operation does not apply: doc is missing path: %q: missing value", op.name, op.path)
	case inList:
		return fmt.Errorf("error in %s for path: '%s': Unable to access invalid index: %s: invalid index referenced", op.name, op.path, at.key)
	}
	return fmt.Errorf("error in remove for path: '%s': Unable to remove nonexistent key: %s: missing value", op.path, at.key)
}

func (d *document) applyToRoot(op operation) bool {
	if op.name == "replace" {
		d.root = jsonx.Clone(op.value)
		return true
	}
	return op.name == "test" && reflect.DeepEqual(d.root, op.value)
}

// A place is a key in an object or a list. It is nowhere if the container is neither.
type place struct {
	container any
	key       string
	replace   func(container []any) // puts a list back whose length has changed
}

func (d *document) find(pointer string) place {
	_, pointer, found := strings.Cut(pointer, "/")
	if !found {
		return place{}
	}
	at := place{container: d.root, replace: func(list []any) { d.root = list }}
	for {
		var token string
		token, pointer, found = strings.Cut(pointer, "/")
		at.key = unescape(token)
		if !found {
			return at
		}
		parent := place{container: at.container, key: at.key}
		at.container, _ = parent.get()
		at.replace = func(list []any) { parent.set(list) }
	}
}

func unescape(token string) string {
	return strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")
}

func (p place) index(length int) (int, bool) {
	i, err := strconv.Atoi(p.key)
	if i < 0 {
		i += length
	}
	return i, err == nil && 0 <= i && i < length
}

func (p place) get() (any, bool) {
	switch c := p.container.(type) {
	case map[string]any:
		return c[p.key], true
	case []any:
		if i, ok := p.index(len(c)); ok {
			return c[i], true
		}
	}
	return nil, false
}

func (p place) set(value any) bool {
	switch c := p.container.(type) {
	case map[string]any:
		c[p.key] = value
		return true
	case []any:
		if i, ok := p.index(len(c)); ok {
			c[i] = value
			return true
		}
	}
	return false
}

func (d *document) add(p place, value any) bool {
	list, isList := p.container.([]any)
	if !isList {
		return p.set(value)
	}
	i, ok := p.index(len(list) + 1)
	if p.key == "-" {
		i, ok = len(list), true
	}
	if ok {
		d.shifted += len(list) - i
		p.replace(slices.Insert(list, i, value))
	}
	return ok
}

func (d *document) remove(p place) bool {
	switch c := p.container.(type) {
	case map[string]any:
		_, present := c[p.key]
		delete(c, p.key)
		return present
	case []any:
		if i, ok := p.index(len(c)); ok {
			d.shifted += len(c) - i
			p.replace(slices.Delete(c, i, i+1))
			return true
		}
	}
	return false
}

func deeper(value any, depth int) bool {
	if depth < 0 {
		return true
	}
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			if deeper(member, depth-1) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return deeper(item, depth-1) })
	}
	return false
}
