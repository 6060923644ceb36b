package registry

import "github.com/coracle-k8s/coracle/apiserver/kind"

// EmptyFields are the fields of an object that hold an empty list or map. Pruning drops those of a built-in kind.
type EmptyFields []emptyField

type emptyField struct {
	owner kind.Object
	key   string
	value any
}

// EmptyFields finds the empty fields that the kind tells from absent ones, in an object that is not pruned yet.
func (v *View) EmptyFields(object kind.Object) (found EmptyFields) {
	if key := v.Resource.Traits.EmptyCountsIn; key != "" {
		found.addField(object, key)
	}
	return found
}

func (e *EmptyFields) addField(owner kind.Object, key string) {
	switch value := owner[key].(type) {
	case kind.Object:
		if len(value) == 0 {
			*e = append(*e, emptyField{owner, key, value})
		}
		e.addFields(value)
	case []any:
		if len(value) == 0 {
			*e = append(*e, emptyField{owner, key, value})
		}
		for _, item := range value {
			fields, _ := item.(kind.Object)
			e.addFields(fields)
		}
	}
}

func (e *EmptyFields) addFields(object kind.Object) {
	for key := range object {
		e.addField(object, key)
	}
}

// restore puts back the fields that have been dropped.
func (e EmptyFields) restore() {
	for _, f := range e {
		if f.owner[f.key] == nil {
			f.owner[f.key] = f.value
		}
	}
}

// Dropped reports whether one of the fields is gone from its object.
func (e EmptyFields) Dropped() bool {
	for _, f := range e {
		if f.owner[f.key] == nil {
			return true
		}
	}
	return false
}
