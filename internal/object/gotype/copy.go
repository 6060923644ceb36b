package gotype

import "reflect"

// Copy returns a value of this type with all that it has in common with one of another: the fields of the
// same name in JSON, at any depth, that have the same kind of Go type. The two may share slices, maps and pointers.
func (t *Type) Copy(from *Type, source reflect.Value) reflect.Value {
	into := t.New()
	t.copy(from, source, into)
	return into
}

func (t *Type) isLike(other *Type) bool {
	if t.goType == other.goType {
		return true
	}
	sameKind := t.class == other.class && t.class != opaque && t.goType.Kind() == other.goType.Kind()
	return sameKind && (t.elem == nil || t.elem.isLike(other.elem))
}

func (t *Type) copy(from *Type, source, into reflect.Value) {
	switch {
	case !t.isLike(from), source.IsZero():
	case t.goType == from.goType:
		into.Set(source)
	case t.class == pointer:
		into.Set(t.elem.Copy(from.elem, source.Elem()).Addr())
	case t.class == list:
		into.Set(reflect.MakeSlice(t.goType, source.Len(), source.Len()))
		for i := range source.Len() {
			t.elem.copy(from.elem, source.Index(i), into.Index(i))
		}
	case t.class == mapping:
		into.Set(reflect.MakeMapWithSize(t.goType, source.Len()))
		for key, item := range source.Seq2() {
			into.SetMapIndex(key.Convert(t.goType.Key()), t.elem.Copy(from.elem, item))
		}
	case t.class == structure:
		for _, m := range t.members {
			if same := from.member(m.name); same != nil {
				m.copy(same.Type, source.FieldByIndex(same.index), into.FieldByIndex(m.index))
			}
		}
	default:
		into.Set(source.Convert(t.goType))
	}
}
