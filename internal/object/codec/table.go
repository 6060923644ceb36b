package codec

import (
	"cmp"
	_ "embed"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/coracle-k8s/coracle/internal/base/release"
)

// The table has one block for each named type, and an empty line between blocks:
//
//	NAME FORM-OR-TYPE [wrapped] [map=atomic] [enum=A,B]
//		JSON-NAME PROTOBUF-NUMBER TYPE [omitempty] [omitzero] [required] [OPTION=VALUE]...
//
// Types are written as in Go. A JSON name that starts with "..." marks an embedded
// struct, and the number 0 a field that protobuf leaves out. In an enum, %20 is a space.
// A line that only some releases have ends in their span, as [release.Cut] describes.
var (
	//go:embed generated.txt
	generated string
	//go:embed declared.txt
	declared string
)

// A Form is the way in which a type's values are written.
type Form uint8

// The forms.
const (
	String Form = iota
	Bool
	Int32
	Int64
	Float64
	Bytes
	List
	Map
	Struct
	Union // an object, or else the one other member: a list or a boolean
	Time
	MicroTime
	Quantity
	IntOrString
	JSON // any value, which protobuf carries as text
)

func parseForm(word string) (Form, bool) {
	i := slices.Index([]string{
		"string", "bool", "int32", "int64", "float64", "[]byte", "[]", "map", "struct", "union",
		"time", "microtime", "quantity", "int-or-string", "json",
	}, word)
	return Form(i), i >= 0
}

// A Type is the shape of one Go type. It is shared, and must not be changed.
type Type struct {
	Name    string // such as core.v1.Pod, or the expression of a type without a name
	Form    Form
	Elem    *Type // of a List or a Map
	Enum    []string
	MapType string

	wrapped bool // protobuf holds the list in a message of its own
	present bool // the table's release has the type
	table   *Table
	block   string
	head    sync.Once
	body    sync.Once
	members members
}

// A Field is a field of a struct. It is shared, and must not be changed.
type Field struct {
	Name                         string
	Number                       uint64 // in protobuf
	Type, Owner                  *Type  // Owner declares the field, and may be embedded
	Pointer, OmitEmpty, Required bool
	Default                      any
	ListType, MapType            string
	ListMapKeys                  []string
	PatchStrategy, PatchMergeKey string

	omitZero bool
	embedded bool
}

// members are a struct's fields, in the orders that the codec needs.
type members struct {
	all    []*Field // as JSON sees them, with those of embedded structs
	byName map[string]*Field
	filled []*Field // those that have a value although the input has none
	wire   []*Field // as protobuf sees them, by rising number
}

// A Table is the types of one release. Nothing is read before its first use.
type Table struct {
	release release.Release
	index   func() map[string]*Type
}

// tables has the Table of each release. Releases with the same reference share one.
var tables = sync.OnceValue(func() map[string]*Table {
	byReference := map[string]*Table{}
	for _, r := range release.All() {
		t := &Table{release: r}
		t.index = sync.OnceValue(t.findBlocks)
		byReference[r.Reference] = t
	}
	return byReference
})

// For returns the table of a release.
func For(r release.Release) *Table { return tables()[r.Reference] }

func newest() *Table { return For(release.Newest()) }

// findBlocks finds each block by its name, without parsing it.
func (table *Table) findBlocks() map[string]*Type {
	types := make([]Type, strings.Count(generated, "\n\n")+strings.Count(declared, "\n\n"))
	byName := make(map[string]*Type, len(types))
	for _, text := range [...]string{generated, declared} {
		_, text, _ = strings.Cut(text, "\n\n")
		for block := range strings.SplitSeq(text, "\n\n") {
			t := &types[0]
			types = types[1:]
			t.Name, _, _ = strings.Cut(block, " ")
			t.table, t.block = table, block
			byName[t.Name] = t
		}
	}
	return byName
}

// Named returns the type with a name such as core.v1.Pod, or nil.
func (table *Table) Named(name string) *Type {
	t := table.index()[name]
	if t == nil {
		return nil
	}
	t.head.Do(t.parseHead)
	if !t.present {
		return nil
	}
	return t
}

// lines yields the words of the lines that the type's release has: those of its fields, or else that of its head.
func (t *Type) lines(fields bool) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for span, line := range release.Lines(t.block) {
			if (line[0] == '\t') == fields && t.table.release.In(span) && !yield(strings.Fields(line)) {
				return
			}
		}
	}
}

func (t *Type) parseHead() {
	for words := range t.lines(false) {
		t.setHead(words[1:])
		return
	}
}

func (t *Type) setHead(words []string) {
	t.present = true
	underlying := t.table.parseType(words[0])
	t.Form, t.Elem = underlying.Form, underlying.Elem
	for _, word := range words[1:] {
		switch key, value, _ := strings.Cut(word, "="); key {
		case "wrapped":
			t.wrapped = true
		case "map":
			t.MapType = value
		case "enum":
			t.Enum = strings.Split(strings.ReplaceAll(value, "%20", " "), ",")
		}
	}
}

func (table *Table) parseType(expr string) *Type {
	if form, ok := parseForm(expr); ok {
		return &Type{Name: expr, Form: form}
	}
	_, elem, ok := strings.Cut(expr, "]")
	switch {
	case !ok:
		return table.Named(expr)
	case expr[0] == '[':
		return &Type{Name: expr, Form: List, Elem: table.parseType(elem)}
	}
	return &Type{Name: expr, Form: Map, Elem: table.parseType(elem)}
}

// Fields returns a struct's fields as JSON sees them.
func (t *Type) Fields() []*Field { return t.fields().all }

func (t *Type) fields() *members {
	t.body.Do(t.parseBody)
	return &t.members
}

func (t *Type) parseBody() {
	m := &t.members
	for words := range t.lines(true) {
		f := t.table.parseField(words)
		f.Owner = t
		if f.Number != 0 {
			m.wire = append(m.wire, f)
		}
		if !f.embedded {
			m.all = append(m.all, f)
			continue
		}
		m.all = append(m.all, f.Type.Fields()...)
	}
	slices.SortFunc(m.wire, func(a, b *Field) int { return cmp.Compare(a.Number, b.Number) })
	m.byName = make(map[string]*Field, len(m.all))
	for _, f := range m.all {
		m.byName[f.Name] = f
		if f.defaulted() || !f.omittedWhenZero() {
			m.filled = append(m.filled, f)
		}
	}
}

func (table *Table) parseField(words []string) *Field {
	f := &Field{}
	f.Name, f.embedded = strings.CutPrefix(words[0], "...")
	f.Number, _ = strconv.ParseUint(words[1], 10, 32) // a test reads the whole table
	words[2], f.Pointer = strings.CutPrefix(words[2], "*")
	f.Type = table.parseType(words[2])
	for _, word := range words[3:] {
		switch key, value, _ := strings.Cut(word, "="); key {
		case "omitempty":
			f.OmitEmpty = true
		case "omitzero":
			f.omitZero = true
		case "required":
			f.Required = true
		case "list":
			f.ListType = value
		case "keys":
			f.ListMapKeys = strings.Split(value, ",")
		case "map":
			f.MapType = value
		case "patch":
			f.PatchStrategy = value
		case "patchkey":
			f.PatchMergeKey = value
		case "default":
			f.Default = parseScalar(value)
		}
	}
	return f
}

func parseScalar(text string) any {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	if s, err := strconv.Unquote(text); err == nil {
		return s
	}
	return text == "true"
}

// defaulted reports whether the field has a default that differs from its zero value.
func (f *Field) defaulted() bool {
	return f.Default != nil && (f.Pointer || !isZero(f.Default))
}

// omittedWhenZero reports whether JSON leaves out the field's zero value. To
// encoding/json a struct is never empty, nor is a type that is one in Go, such as Time.
func (f *Field) omittedWhenZero() bool {
	return f.omitZero || f.OmitEmpty && (f.Pointer || f.Type.Form < Struct)
}

// goName returns the name that the reference's errors give a type, such as []v1.Container.
func (t *Type) goName() string {
	if t.Name == "[]byte" {
		return "[]uint8"
	}
	parts := strings.FieldsFunc(t.Name, func(r rune) bool { return r == '[' || r == ']' })
	name := t.Name
	for _, part := range parts {
		if strings.Count(part, ".") == 2 {
			name = strings.Replace(name, part, part[strings.IndexByte(part, '.')+1:], 1)
		}
	}
	return name
}

// ShortName returns the name without its package.
func (t *Type) ShortName() string { return t.Name[strings.LastIndexByte(t.Name, '.')+1:] }
