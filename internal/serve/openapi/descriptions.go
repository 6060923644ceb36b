package openapi

import (
	_ "embed"
	"maps"
	"path"
	"reflect"
	"strings"
	"sync"
)

// descriptions holds the SwaggerDoc of each linked Go type, by its name in the table of
// built-in types. The key "" describes a type, and the other keys its fields.
var descriptions = sync.OnceValue(func() map[string]map[string]string {
	docs := map[string]map[string]string{}
	for _, root := range goTypes() {
		collect(docs, reflect.TypeOf(root))
	}
	readOwnDescriptions(docs)
	return docs
})

// ownDescriptions are those of the types and fields that the oldest linked packages lack. A line without indentation starts a
// type, and the indented lines below it are its fields. Each is "name: text", and a type that is linked has only its name.
//
//go:embed descriptions.txt
var ownDescriptions string

func readOwnDescriptions(docs map[string]map[string]string) {
	var current map[string]string
	for line := range strings.Lines(ownDescriptions) {
		switch name, text, ok := strings.Cut(strings.TrimSpace(line), ": "); {
		case name == "":
		case line[0] == '\t':
			current[name] = text
		default:
			current = map[string]string{}
			maps.Copy(current, docs[name]) // the linked package keeps its own map
			docs[name] = current
			if ok {
				current[""] = text
			}
		}
	}
}

func collect(docs map[string]map[string]string, t reflect.Type) {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return
	}
	name := path.Base(path.Dir(t.PkgPath())) + "." + path.Base(t.PkgPath()) + "." + t.Name()
	if _, seen := docs[name]; seen {
		return
	}
	docs[name] = nil
	if documented, ok := reflect.Zero(t).Interface().(interface{ SwaggerDoc() map[string]string }); ok {
		docs[name] = documented.SwaggerDoc()
	}
	for i := range t.NumField() {
		if f := t.Field(i); f.IsExported() {
			collect(docs, f.Type)
		}
	}
}

func describe(typeName, field string) string { return descriptions()[typeName][field] }
