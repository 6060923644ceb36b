package apply

import "errors"

// The library keeps sets in sorted slices and spells out each path. So its time grows with the square of the
// number of parts in one object or keyed list, and its memory with the length of all paths together.
const (
	maxWidth = 10000
	// maxWork allows for one place of maxWidth parts and as much again, or for 25 MB of paths.
	maxWork     = 2 * maxWidth * maxWidth
	workPerByte = 8
	// maxConflictWork is what the paths in one answer about conflicts may come to.
	maxConflictWork = maxWork / 10
)

var errTooWide = errors.New("the object is too large for an apply that meets invalid values, duplicate keys, empty lists, " +
	"managers at other versions or a changed schema: the limit is about 10000 members or items in one place")

// tooWide reports whether one of the objects, or the managers' sets, are too much for the library.
func tooWide(h shape, owners managers, objects ...map[string]any) bool {
	sum := int64(len(owners)) * int64(len(owners))
	for _, m := range owners {
		sum += work(shape{}, m.fields, 0)
	}
	for _, object := range objects {
		sum = max(sum, work(h, object, 0))
	}
	return sum > maxWork
}

// work estimates what the library spends on a value whose path has the given length.
func work(h shape, value any, path int) int64 {
	sum := int64(path) * workPerByte
	switch value := value.(type) {
	case map[string]any:
		if !h.atomicObject() {
			sum += int64(len(value)) * int64(len(value))
		}
		for name, member := range value {
			below, _, _ := h.member(name)
			if !h.skips(name) {
				sum += work(below, member, path+len(name)+1)
			}
		}
	case []any:
		if h.s == nil {
			break
		}
		var keys []string
		if h.keyed() {
			sum, keys = sum+int64(len(value))*int64(len(value)), h.keys()
		}
		for _, item := range value {
			object, _ := item.(map[string]any)
			inside := path + 2
			for _, name := range keys {
				key, _ := object[name].(string)
				inside += len(key)
			}
			sum += work(h.item(), item, inside)
		}
	}
	return sum
}
