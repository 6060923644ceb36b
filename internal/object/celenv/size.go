package celenv

import (
	"strings"
	"unicode/utf8"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
)

func replacedBytes(v []ref.Val) uint64 {
	text, _ := v[0].(types.String)
	old, _ := v[1].(types.String)
	with, _ := v[2].(types.String)
	times := uint64(strings.Count(string(text), string(old)))
	if len(v) == 4 && count(v[3]) > 0 {
		times = min(times, count(v[3]))
	}
	return Multiply(times, uint64(len(with)))
}

func joinedSize(v []ref.Val) (size uint64) {
	list, ok := v[0].(traits.Lister)
	if !ok {
		return 1
	}
	if n := sizeOf(list); len(v) == 2 && n > 0 {
		size = Multiply(n-1, sizeOf(v[1]))
	}
	for it := list.Iterator(); it.HasNext() == types.True && size < maxTextBytes; {
		size += sizeOf(it.Next())
	}
	return size
}

func count(v ref.Val) uint64 {
	n, _ := v.(types.Int)
	return uint64(max(n, 0))
}

// sizeOf is what CEL's size gives, and 1 for a value that has none.
func sizeOf(v ref.Val) uint64 {
	switch v := v.(type) {
	case types.String:
		return uint64(utf8.RuneCountInString(string(v)))
	case traits.Sizer:
		return count(v.Size())
	case *types.Optional:
		if v.HasValue() {
			return sizeOf(v.GetValue())
		}
	}
	return 1
}

// lesserSize does not count the characters of a long string when the other operand is short.
func lesserSize(a, b ref.Val) uint64 {
	x, ok := a.(types.String)
	y, ok2 := b.(types.String)
	if ok && ok2 {
		most := utf8.UTFMax * min(len(x), len(y))
		a, b = x[:min(len(x), most)], y[:min(len(y), most)]
	}
	return min(sizeOf(a), sizeOf(b))
}

// A bulk is the total size of a value and of everything inside it. Collections can share their members, so
// that a cheap expression makes a vast value; the count stops at maxTextBytes.
type bulk struct {
	price uint64 // of reading it
	bytes uint64 // roughly, if it were printed
}

func bulkOf(v ref.Val) (b bulk) {
	b.include(v)
	return b
}

func (b *bulk) include(v ref.Val) {
	b.bytes += uint64(len(", "))
	switch v := v.(type) {
	case types.String:
		b.price, b.bytes = b.price+uint64(float64(len(v))*scanRate), b.bytes+uint64(len(v))
	case types.Bytes:
		b.price, b.bytes = b.price+uint64(float64(len(v))*scanRate), b.bytes+uint64(len(v))
	case *types.Optional:
		b.price++
		if v.HasValue() { // priced as one value, however much it holds
			price := b.price
			b.include(v.GetValue())
			b.price = price
		}
	case traits.Iterable:
		entries, _ := v.(traits.Mapper)
		for it := v.Iterator(); it.HasNext() == types.True && b.bytes <= maxTextBytes; {
			member := it.Next()
			b.include(member)
			if entries != nil {
				b.include(entries.Get(member))
			}
		}
	default:
		b.price++
	}
}
