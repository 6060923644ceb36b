package gotype

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
	"github.com/coracle-k8s/coracle/schema"
)

type node = map[string]any

// Schema derives the schema of an object's struct, and the columns that its tags ask for. The error names a field.
func (t *Type) Schema() (*schema.Schema, []kind.Column, error) {
	d := &deriver{within: map[*Type]bool{}}
	root, err := d.derive(t, place{goPath: t.goType.Name(), root: true})
	if err != nil {
		return nil, nil, err
	}
	s, err := schema.FromValue(root)
	if err != nil {
		return nil, nil, err
	}
	return s, d.columns, t.Check(s, false)
}

type deriver struct {
	within  map[*Type]bool // the types around the one at hand
	columns []kind.Column
}

type place struct {
	goPath, jsonPath string
	root             bool
	repeated         bool // within a list or a map
}

func (d *deriver) derive(t *Type, at place) (n node, err error) {
	if d.within[t] {
		return nil, fmt.Errorf("%s: the type %s contains itself, which a schema cannot say", at.goPath, t.goType)
	}
	d.within[t] = true
	defer delete(d.within, t)
	n = node{"type": t.schemaType()}
	switch t.class {
	case pointer:
		return d.derive(t.elem, at)
	case opaque:
		return opaqueSchema(t.goType), nil
	case signed:
		if bits := t.goType.Bits(); bits >= 32 {
			n["format"] = fmt.Sprint("int", bits)
		}
	case unsigned:
		n["minimum"] = int64(0)
	case list:
		at.repeated = true
		n["items"], err = d.derive(t.elem, at)
		if t.elem.goType == reflect.TypeFor[metav1.Condition]() {
			n["x-kubernetes-list-type"], n["x-kubernetes-list-map-keys"] = "map", []any{"type"}
		}
	case mapping:
		at.repeated = true
		n["additionalProperties"], err = d.derive(t.elem, at)
	case structure:
		err = d.addProperties(n, t, at)
	}
	return n, err
}

// schemaType is empty for a pointer and for an opaque type.
func (t *Type) schemaType() string {
	return [opaque + 1]string{
		boolean: "boolean", signed: "integer", unsigned: "integer", float: "number", text: "string", list: "array", mapping: "object", structure: "object",
	}[t.class]
}

func (d *deriver) addProperties(n node, t *Type, at place) error {
	for _, m := range t.members {
		if at.root && jsonx.IsHeader(m.name) {
			continue
		}
		below := place{goPath: at.goPath + "." + m.goName, jsonPath: at.jsonPath + "." + strings.ReplaceAll(m.name, ".", `\.`), repeated: at.repeated}
		property, err := d.derive(m.Type, below)
		if err != nil {
			return err
		}
		if err := d.readTags(property, m.tag, below); err != nil {
			return fmt.Errorf("%s: %w", below.goPath, err)
		}
		jsonx.Set(n, property, "properties", m.name)
		// A new object has no status, whatever its tag says.
		if !m.omitEmpty && !m.omitZero && m.class != pointer && property["default"] == nil && (!at.root || m.name != "status") {
			n["required"] = append(jsonx.List(n, "required"), m.name)
		}
	}
	return nil
}

func (d *deriver) readTags(property node, tag reflect.StructTag, at place) error {
	if doc := tag.Get("doc"); doc != "" {
		property["description"] = doc
	}
	text, ok := tag.Lookup("schema")
	if !ok && strings.Contains(" "+string(tag), ` schema:`) {
		return errors.New("its schema tag is not a quoted Go string: write a backslash twice")
	}
	if text != "" {
		if err := addKeywords(property, text); err != nil {
			return fmt.Errorf("its schema tag: %w", err)
		}
	}
	if name := tag.Get("column"); name != "" {
		if at.repeated {
			return fmt.Errorf("it is within a list or a map, so it cannot be the column %s", name)
		}
		c := kind.Column{Name: name, Type: "string", Path: at.jsonPath, Description: jsonx.String(property, "description")}
		if own := jsonx.String(property, "type"); own == "integer" || own == "number" || own == "boolean" {
			c.Type = own
		}
		d.columns = append(d.columns, c)
	}
	return nil
}

// addKeywords reads the members of a YAML mapping without its braces, such as "minimum: 1, default: 300".
func addKeywords(property node, text string) error {
	value, err := manifest.DecodeYAML([]byte("{" + text + "}"))
	if err != nil {
		return err
	}
	keywords, _ := value.(node)
	parsed, err := schema.FromValue(keywords)
	if err != nil {
		return err
	}
	if path := Lost(nil, keywords, parsed.Value()); path != nil {
		return fmt.Errorf("%s is no keyword, or has no effect; text with a comma needs single quotes", path)
	}
	overlay(property, keywords)
	return nil
}

func overlay(n, keywords node) {
	for name, value := range keywords {
		if inner, ok := value.(node); ok && jsonx.Map(n, name) != nil {
			overlay(jsonx.Map(n, name), inner)
		} else {
			n[name] = value
		}
	}
}

// opaqueSchema asks the types of k8s.io/apimachinery what they are. Of another with methods for JSON, only those know.
func opaqueSchema(goType reflect.Type) node {
	switch v := reflect.New(goType).Interface().(type) {
	case interface{ OpenAPIV3OneOfTypes() []string }:
		return node{"x-kubernetes-int-or-string": true}
	case interface {
		OpenAPISchemaType() []string
		OpenAPISchemaFormat() string
	}:
		if types := v.OpenAPISchemaType(); len(types) == 1 && types[0] != "object" && types[0] != "array" {
			return node{"type": types[0], "format": v.OpenAPISchemaFormat()}
		}
	case *time.Time:
		return node{"type": "string", "format": "date-time"}
	case json.Unmarshaler:
	case encoding.TextUnmarshaler:
		return node{"type": "string"}
	default:
		if isBytes(goType) {
			return node{"type": "string", "format": "byte"}
		}
	}
	return node{"x-kubernetes-preserve-unknown-fields": true}
}
