package celenv

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/google/cel-go/common/types"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/schema"
)

// maxRequestBytes bounds whatever a schema does not.
const maxRequestBytes = 3 << 20

type kind byte

const (
	untypedKind kind = iota
	intOrStringKind
	boolKind
	intKind
	doubleKind
	stringKind
	bytesKind
	durationKind
	dateKind
	dateTimeKind
	listKind
	mapKind
	objectKind
)

// A Type is a node of a schema as expressions see it. It is immutable.
type Type struct {
	// Schema is the node that the type was made from.
	Schema *schema.Schema

	kind       kind
	elem       *Type             // of a list or a map
	properties map[string]*Type  // of an object, by their names in JSON
	names      map[string]string // the properties' names in JSON, by identifier

	// exact says that a list compares and adds items by their values, and pairs each of them once, as it does since 1.35.
	exact bool

	keys       *Type // of a map whose keys have a bound
	selectable bool  // whether a map's values keep their bound when they are selected like fields

	maxSize  uint64 // the most items, entries or bytes that a value is priced for
	minBytes uint64 // the length of a value's shortest JSON
	digest   [sha256.Size]byte
}

// Types makes the types of one schema's nodes, each only once.
type Types struct {
	release release.Release
	made    map[*schema.Schema]*Type
}

// NewTypes returns the Types of a release, which decides the sizes of names.
func NewTypes(r release.Release) Types { return Types{r, map[*schema.Schema]*Type{}} }

// Of returns the type of a node. The root of a resource has apiVersion, kind,
// metadata.name and metadata.generateName, whatever its schema says.
func (known Types) Of(s *schema.Schema, resource bool) *Type {
	if t := known.made[s]; t != nil && !resource {
		return t
	}
	t := &Type{Schema: s, exact: known.release.Since(35)}
	switch {
	case s.IntOrString:
		t.kind, t.minBytes, t.maxSize = intOrStringKind, 1, maxRequestBytes-2
		if s.MaxLength != nil {
			t.maxSize = Multiply(bound(s.MaxLength, 0), 4)
		}
	case s.Type == "array" && s.Items != nil:
		t.kind, t.minBytes, t.elem = listKind, 2, known.Of(s.Items, false)
		t.maxSize = bound(s.MaxItems, (maxRequestBytes-2)/(t.elem.minBytes+uint64(len(`,`))))
	case s.Type == "object" && s.AdditionalProperties != nil:
		t.kind, t.minBytes, t.elem = mapKind, 2, known.Of(s.AdditionalProperties, false)
		t.maxSize = bound(s.MaxProperties, (maxRequestBytes-2)/(t.elem.minBytes+uint64(len(`"ab":,`))))
	case s.Type == "object":
		known.fillObject(t, resource || s.EmbeddedResource)
	case s.Type == "string":
		t.fillString()
	case s.Type == "boolean":
		t.kind, t.minBytes = boolKind, uint64(len("true"))
	case s.Type == "number":
		t.kind, t.minBytes = doubleKind, 1
	case s.Type == "integer":
		t.kind, t.minBytes = intKind, 1
	}
	t.sign()
	if !resource {
		known.made[s] = t
	}
	return t
}

func bound(limit *int64, otherwise uint64) uint64 {
	if limit == nil {
		return otherwise
	}
	return uint64(max(*limit, 0))
}

func (t *Type) fillString() {
	s := t.Schema
	switch {
	case s.Format == "byte":
		t.kind, t.minBytes, t.maxSize = bytesKind, 2, bound(s.MaxLength, maxRequestBytes-2)
	case s.Format == "duration":
		t.kind, t.minBytes, t.maxSize = durationKind, 3, 32
	case s.Format == "date":
		t.kind, t.minBytes, t.maxSize = dateKind, 12, 12
	case s.Format == "date-time":
		t.kind, t.minBytes, t.maxSize = dateTimeKind, 21, 32
	case s.MaxLength != nil: // in characters, of up to four bytes
		t.kind, t.minBytes, t.maxSize = stringKind, 2, Multiply(bound(s.MaxLength, 0), 4)
	case len(s.Enum) > 0:
		t.kind, t.minBytes = stringKind, 2
		for _, v := range s.Enum {
			text, _ := v.(string)
			t.maxSize = max(t.maxSize, uint64(len(text)))
		}
	default:
		t.kind, t.minBytes, t.maxSize = stringKind, 2, maxRequestBytes-2
	}
}

func (known Types) fillObject(t *Type, resource bool) {
	properties := t.Schema.Properties
	if resource {
		properties = known.withIdentity(properties)
	}
	t.kind, t.minBytes = objectKind, 2
	t.properties, t.names = make(map[string]*Type, len(properties)), make(map[string]string, len(properties))
	for name, s := range properties {
		t.properties[name] = known.Of(s, false)
		if identifier, ok := escape(name); ok {
			t.names[identifier] = name
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(t.Schema.Required))) {
		if p := t.properties[name]; p != nil && p.Visible() && p.Schema.Default == nil {
			t.minBytes += uint64(len(name)+len(`"":,`)) + p.minBytes
		}
	}
}

// withIdentity adds the fields that identify a resource. A schema that declares only
// some of them loses the bounds of those, as it does on the reference. Since 1.35 the names keep a bound.
func (known Types) withIdentity(properties map[string]*schema.Schema) map[string]*schema.Schema {
	texts := func(in map[string]*schema.Schema, a, b string) bool {
		return in[a] != nil && in[a].Type == "string" && in[b] != nil && in[b].Type == "string"
	}
	if m := properties["metadata"]; m != nil && m.Type == "object" &&
		texts(properties, "apiVersion", "kind") && texts(m.Properties, "name", "generateName") {
		return properties
	}
	text := &schema.Schema{Type: "string"}
	all := make(map[string]*schema.Schema, len(properties)+3)
	maps.Copy(all, properties)
	all["apiVersion"], all["kind"] = text, text
	name := func(key string, longest int64) *schema.Schema {
		if known.release.Until(34) {
			return text
		}
		if m := properties["metadata"]; m != nil && m.Properties[key] != nil && m.Properties[key].MaxLength != nil {
			longest = min(longest, *m.Properties[key].MaxLength)
		}
		return &schema.Schema{Type: "string", MaxLength: &longest}
	}
	all["metadata"] = &schema.Schema{Type: "object", Properties: map[string]*schema.Schema{"name": name("name", 253), "generateName": name("generateName", 252)}}
	return all
}

// sign digests all that compiling and pricing depend on.
func (t *Type) sign() {
	text := binary.AppendUvarint(append(make([]byte, 0, 256), byte(t.kind)), t.maxSize)
	if t.elem != nil {
		text = append(text, t.elem.digest[:]...)
	}
	if len(t.names) > 0 {
		for _, identifier := range slices.Sorted(maps.Keys(t.names)) {
			text = append(append(append(text, identifier...), 0), t.properties[t.names[identifier]].digest[:]...)
		}
	}
	t.digest = sha256.Sum256(text)
}

// Visible reports whether expressions can use the type. They cannot use a node
// without a type, nor a list or a map of such.
func (t *Type) Visible() bool {
	for t.elem != nil {
		t = t.elem
	}
	return t.kind != untypedKind
}

// MostInRequest is how many values of the type fit in a request.
func (t *Type) MostInRequest() uint64 { return maxRequestBytes / (t.minBytes + 1) }

// Steps of a path that are no fields.
const (
	itemsStep   = "@idx"
	valuesStep  = "@elem"
	keysStep    = "@keys"
	indicesStep = "@indices"
)

func (t *Type) field(identifier string) *Type {
	if name, ok := t.names[identifier]; ok && t.properties[name].Visible() {
		return t.properties[name]
	}
	return nil
}

// at returns the type at a path, or nil.
func (t *Type) at(path []string) *Type {
	for _, step := range path {
		switch {
		case step == keysStep && t.keys != nil:
			t = t.keys
		case step == itemsStep, step == valuesStep, t.selectable:
			t = t.elem
		case step == keysStep && t.kind == mapKind:
			t = &Type{kind: stringKind} // the reference prices keys as empty
		default:
			t = t.field(step)
		}
		if t == nil {
			return nil
		}
	}
	return t
}

// declare returns the type for the checker. Objects differ unless their names are the same.
func (t *Type) declare(name string) *types.Type {
	switch t.kind {
	case boolKind:
		return types.BoolType
	case intKind:
		return types.IntType
	case doubleKind:
		return types.DoubleType
	case stringKind:
		return types.StringType
	case bytesKind:
		return types.BytesType
	case durationKind:
		return types.DurationType
	case dateKind, dateTimeKind:
		return types.TimestampType
	case listKind:
		return types.NewListType(t.elem.declare(name + "." + itemsStep))
	case mapKind:
		return types.NewMapType(types.StringType, t.elem.declare(name+"."+valuesStep))
	case objectKind:
		return types.NewObjectType(name)
	default:
		return types.DynType
	}
}
