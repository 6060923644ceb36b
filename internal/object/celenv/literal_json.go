package celenv

import (
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// maxExactInteger is the greatest that every reader of JSON keeps.
const maxExactInteger = 1<<53 - 1

var errTooLarge = errors.New("the result is larger than an object can be")

// ConfigurationOf returns the object that a value of [ObjectType] stands for.
func ConfigurationOf(v ref.Val) (map[string]any, error) {
	if bulkOf(v).bytes > maxRequestBytes {
		return nil, errTooLarge
	}
	if err := checkTypeNames(v, ObjectType); err != nil {
		return nil, err
	}
	value, err := conversion{inLiteral: true}.of(v)
	object, ok := value.(map[string]any)
	if err == nil && !ok {
		err = errors.New("it is no Object")
	}
	if err != nil {
		return nil, fmt.Errorf("error applying patch: failed to convert patch object to typed object: %w", err)
	}
	return object, nil
}

// PatchOf returns the JSON patch that a list of [PatchType] stands for.
func PatchOf(v ref.Val) (operations []any, err error) {
	list, ok := v.(traits.Lister)
	if !ok {
		return nil, errors.New("type mismatch: the result is no list of JSONPatch")
	}
	if bulkOf(v).bytes > maxRequestBytes {
		return nil, errTooLarge
	}
	for it := list.Iterator(); it.HasNext() == types.True; {
		item, ok := it.Next().(literal)
		if !ok || item.typ.TypeName() != PatchType {
			return nil, errors.New("type mismatch: the result is no list of JSONPatch")
		}
		if value, ok := item.Get(types.String("value")).(literal); ok {
			if err := checkTypeNames(value, value.typ.TypeName()); err != nil {
				return nil, err
			}
		}
		operation, err := conversion{inPatch: true}.members(item)
		if err != nil {
			return nil, fmt.Errorf("JSONPath valueExpression evaluated to a type that could not marshal to JSON: %w", err)
		}
		operations = append(operations, operation)
	}
	return operations, nil
}

// A conversion makes JSON of the values at one place. The reference takes fewer values in a literal than elsewhere.
type conversion struct {
	inPatch, inLiteral bool
	// inCollection says that the place is in a list or a map that the expression has put in a literal.
	inCollection bool
}

func (c conversion) of(v ref.Val) (any, error) {
	switch v := v.(type) {
	case types.Bool, types.String:
		return v.Value(), nil
	case types.Int:
		switch {
		case !c.inPatch || -maxExactInteger <= v && v <= maxExactInteger:
			return int64(v), nil
		case c.inLiteral:
			return number(float64(v))
		}
		return strconv.FormatInt(int64(v), 10), nil
	case types.Double:
		return number(float64(v))
	case *types.Optional:
		if v.HasValue() {
			return c.of(v.GetValue())
		}
	case *types.Type:
		return v.TypeName(), nil
	case literal:
		return conversion{inPatch: c.inPatch, inLiteral: true}.members(v)
	case traits.Lister, traits.Mapper:
		return c.collection(v)
	}
	return c.otherScalar(v)
}

func (c conversion) otherScalar(v ref.Val) (any, error) {
	switch v := v.(type) {
	case types.Uint:
		if c.inPatch {
			return number(float64(v))
		}
	case types.Bytes:
		if c.inPatch {
			return base64.StdEncoding.EncodeToString(v), nil
		}
	case types.Null:
		if !c.inLiteral {
			return nil, nil
		}
	case types.Duration, types.Timestamp:
		if !c.inLiteral {
			return v.ConvertToType(types.StringType).Value(), nil
		}
	}
	return nil, fmt.Errorf("a value of type %s cannot stand here", v.Type().TypeName())
}

func (c conversion) collection(v ref.Val) (_ any, err error) {
	switch part := v.Value().(type) {
	case map[string]any, []any:
		if isJSON(part) { // a part of an object
			return jsonx.Clone(part), nil
		}
	}
	if c.inCollection {
		return nil, errors.New("in an Object, a list or a map cannot hold another: write the inner one as an Object too")
	}
	c.inCollection = c.inLiteral
	list, isList := v.(traits.Lister)
	if !isList {
		return c.members(v.(traits.Mapper))
	}
	items := make([]any, sizeOf(list))
	for i := 0; i < len(items) && err == nil; i++ {
		items[i], err = c.of(list.Get(types.Int(i)))
	}
	return items, err
}

func isJSON(value any) bool {
	switch value := value.(type) {
	case nil, bool, string, int64, float64:
		return true
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !isJSON(item) })
	case map[string]any:
		return isJSON(slices.Collect(maps.Values(value)))
	}
	return false
}

func (c conversion) members(m traits.Mapper) (_ map[string]any, err error) {
	members := map[string]any{}
	for it := m.Iterator(); it.HasNext() == types.True && err == nil; {
		key, ok := it.Next().(types.String)
		if !ok {
			return nil, errors.New("the keys of a map must be strings")
		}
		members[string(key)], err = c.of(m.Get(key))
	}
	return members, err
}

// number returns a number as decoding its JSON would.
func number(f float64) (any, error) {
	switch {
	case math.IsInf(f, 0) || math.IsNaN(f):
		return nil, fmt.Errorf("%v is no number of JSON", f)
	case f == math.Trunc(f) && math.Abs(f) < math.MaxInt64:
		return int64(f), nil
	}
	return f, nil
}

// checkTypeNames wants each literal in a value to be named by the fields that lead to it, as Object.spec.containers is.
func checkTypeNames(v ref.Val, want string) error {
	l, isLiteral := v.(literal)
	if isLiteral && l.typ.TypeName() != want {
		return fmt.Errorf("type mismatch: unexpected type name %q, expected %q, which matches field name path from root Object type", l.typ.TypeName(), want)
	}
	collection, ok := v.(traits.Iterable)
	if !ok {
		return nil
	}
	for it := collection.Iterator(); it.HasNext() == types.True; {
		member, name := it.Next(), want
		if isLiteral {
			name = fmt.Sprintf("%s.%v", want, member)
		}
		if entries, isMap := v.(traits.Mapper); isMap {
			member = entries.Get(member)
		}
		if err := checkTypeNames(member, name); err != nil {
			return err
		}
	}
	return nil
}
