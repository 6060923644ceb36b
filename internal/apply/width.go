package apply

import "errors"

// maxWidth bounds what the library is given. It keeps sets in sorted slices, so its time
// grows with the square of the number of parts in one object or keyed list.
const maxWidth = 10000

var errTooWide = errors.New("an apply that has invalid values, duplicate keys, managers at other versions " +
	"or a changed schema can merge at most 10000 members or items in one place")

// tooWide reports whether the objects or the managers' sets would cost more than one place of maxWidth parts.
func tooWide(h shape, owners managers, objects ...map[string]any) bool {
	var work int64
	for _, m := range owners {
		work += squaredWidths(shape{}, m.fields)
	}
	work += int64(len(owners)) * int64(len(owners))
	for _, object := range objects {
		work = max(work, squaredWidths(h, object))
	}
	return work > maxWidth*maxWidth+maxWidth*maxWidth/10 // a tenth for all the narrow places
}

func squaredWidths(h shape, value any) (sum int64) {
	switch value := value.(type) {
	case map[string]any:
		if !h.atomicObject() {
			sum = int64(len(value)) * int64(len(value))
		}
		for name, member := range value {
			if below, _, _ := h.member(name); !h.skips(name) {
				sum += squaredWidths(below, member)
			}
		}
	case []any:
		if h.keyed() {
			sum = int64(len(value)) * int64(len(value))
		}
		for _, item := range value {
			if h.s != nil {
				sum += squaredWidths(h.item(), item)
			}
		}
	}
	return sum
}
