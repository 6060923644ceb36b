package codec

import (
	"cmp"
	"sync"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/schema"
)

// schemas remembers the schema of each struct. One lock covers all, because the nodes form cycles.
var schemas struct {
	sync.Mutex
	byType map[*Type]*schema.Schema
}

func (t *Type) schema() *schema.Schema {
	schemas.Lock()
	defer schemas.Unlock()
	if schemas.byType == nil {
		schemas.byType = map[*Type]*schema.Schema{}
	}
	return t.node()
}

// JSONType returns the type and the format that OpenAPI gives a form.
func (f Form) JSONType() (name, format string) {
	switch f {
	case String:
		return "string", ""
	case Bool:
		return "boolean", ""
	case Int32:
		return "integer", "int32"
	case Int64:
		return "integer", "int64"
	case Float64:
		return "number", "double"
	case Bytes:
		return "string", "byte"
	case Time, MicroTime:
		return "string", "date-time"
	case List:
		return "array", ""
	case Map, Struct:
		return "object", ""
	}
	return "", ""
}

func (t *Type) node() *schema.Schema {
	if s := schemas.byType[t]; s != nil {
		return s
	}
	s := &schema.Schema{MapType: t.MapType}
	s.Type, s.Format = t.Form.JSONType()
	if t.Enum != nil {
		s.Enum = jsonx.FromStrings(t.Enum)
	}
	switch t.Form {
	case List:
		s.Items = t.Elem.node()
	case Map:
		s.AdditionalProperties = t.Elem.node()
	case Quantity, IntOrString:
		s.IntOrString = true
	case Union, JSON:
		s.PreserveUnknownFields = true
		if t.Name == "runtime.RawExtension" {
			s.MapType = "atomic"
		}
	case Struct:
		schemas.byType[t] = s
		t.addProperties(s)
	}
	return s
}

func (t *Type) addProperties(s *schema.Schema) {
	// A field's schema may copy parts of s, so all but the map's entries are set first.
	s.Properties = make(map[string]*schema.Schema, len(t.Fields()))
	for _, f := range t.Fields() {
		if f.Required {
			s.Required = append(s.Required, f.Name)
		}
	}
	for _, f := range t.Fields() {
		s.Properties[f.Name] = f.node()
	}
}

func (f *Field) node() *schema.Schema {
	s := f.Type.node()
	if f.Type.Form == Struct {
		if f.MapType == "" && f.PatchStrategy == "" {
			return s
		}
		s = &schema.Schema{Type: s.Type, MapType: s.MapType, Properties: s.Properties, Required: s.Required}
	} else {
		s.Default = f.PublishedDefault()
	}
	s.ListType, s.ListMapKeys = f.ListType, f.ListMapKeys
	s.MapType = cmp.Or(f.MapType, s.MapType)
	s.PatchStrategy, s.PatchMergeKey = f.PatchStrategy, f.PatchMergeKey
	return s
}

// PublishedDefault returns the default that OpenAPI shows, or nil: the field's
// own, or else the zero value of a scalar that is never left out.
func (f *Field) PublishedDefault() any {
	if f.Default != nil || f.Pointer || f.OmitEmpty {
		return f.Default
	}
	return f.Type.ScalarZero()
}

// ScalarZero returns the zero value of a string, a boolean or a number, and otherwise nil.
func (t *Type) ScalarZero() any {
	if t.Form > Float64 {
		return nil
	}
	return new(normalizer).zero(t)
}
