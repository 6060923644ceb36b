package celenv

import (
	"fmt"
	"slices"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A list is a JSON array. If its list type is set or map, comparing it ignores
// the order, and adding to it merges; as the right operand of either it is a plain list.
type list struct {
	traits.Lister
	t     *Type
	items []any // JSON values, or CEL's after an addition
}

func (t *Type) newList(items []any) *list {
	return &list{types.NewDynamicList(t.elem, items), t, items}
}

func (l *list) keyed() bool { return l.t.Schema.ListType == "set" || l.t.Schema.ListType == "map" }

func (l *list) formatted() bool { return l.t.elem.kind >= bytesKind && l.t.elem.kind <= dateTimeKind }

// identity returns what tells an item from the others in a set or a map.
func (l *list) identity(item any) any {
	if l.t.exact && l.formatted() {
		item = l.t.elem.NativeToValue(item)
	}
	if v, ok := item.(ref.Val); ok {
		item = v.Value()
	}
	if l.t.Schema.ListType == "map" {
		return ItemKey(l.t.Schema.ListMapKeys, item)
	}
	switch v := item.(type) {
	case nil, string, int64, float64, bool:
		return v
	case map[string]any, []any:
		return [1]string{string(jsonx.Append(nil, v))}
	default:
		return [1]string{fmt.Sprint(v)}
	}
}

// ItemKey returns a comparable value that identifies an item in a list of type map.
func ItemKey(keys []string, item any) any {
	fields, _ := item.(map[string]any)
	if len(keys) == 1 {
		switch v := fields[keys[0]].(type) {
		case string, int64, bool:
			return v
		}
	}
	var text []byte
	for _, key := range keys {
		text = append(jsonx.Append(text, fields[key]), ',')
	}
	return [1]string{string(text)}
}

func (l *list) positions() map[any]int {
	positions := make(map[any]int, len(l.items))
	for i, item := range l.items {
		positions[l.identity(item)] = i
	}
	return positions
}

func (l *list) Equal(other ref.Val) ref.Val {
	o, ok := other.(traits.Lister)
	if !ok {
		return types.MaybeNoSuchOverloadErr(other)
	}
	if o.Size() != types.Int(len(l.items)) {
		return types.False
	}
	var positions map[any]int
	if l.keyed() {
		positions = l.positions()
	}
	for i := range l.items {
		item := o.Get(types.Int(i))
		if positions != nil {
			if i, ok = positions[l.identity(item)]; !ok {
				return types.False
			}
			if l.t.exact {
				delete(positions, l.identity(item))
			}
			if l.t.Schema.ListType == "set" {
				continue
			}
		}
		if equal := l.t.elem.NativeToValue(l.items[i]).Equal(item); equal != types.True {
			return equal
		}
	}
	return types.True
}

func (l *list) Add(other ref.Val) ref.Val {
	o, ok := other.(traits.Lister)
	formatted := l.formatted() && !l.t.exact
	if !ok || !l.keyed() && !formatted {
		return l.Lister.Add(other)
	}
	items, positions := slices.Clone(l.items), l.positions()
	for it := o.Iterator(); it.HasNext() == types.True; {
		var item any = it.Next()
		if formatted { // the reference takes it for JSON again, and so cannot read it
			item = item.(ref.Val).Value()
		}
		identity := l.identity(item)
		if i, found := positions[identity]; found && l.keyed() {
			items[i] = item
			continue
		}
		positions[identity] = len(items)
		items = append(items, item)
	}
	return l.t.newList(items)
}
