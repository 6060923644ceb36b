package openapi

import (
	"path"
	"reflect"
	"sync"
)

// descriptions holds the SwaggerDoc of each linked Go type, by its name in the table of
// built-in types. The key "" describes a type, and the other keys its fields.
var descriptions = sync.OnceValue(func() map[string]map[string]string {
	docs := map[string]map[string]string{}
	for _, root := range goTypes() {
		collect(docs, reflect.TypeOf(root))
	}
	return docs
})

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
