// Package plain validates JSON values by OpenAPI schemas that need not be structural, as those
// of v1beta1 CustomResourceDefinitions. It neither prunes nor defaults, and loads no URL or file.
//
// It is apart from package schema because the JSON Schema library behind it takes
// some milliseconds to start.
package plain

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/formats"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A Schema is a compiled schema. It is safe for concurrent use.
type Schema struct{ compiled *jsonschema.Schema }

// Compile reads a schema from a decoded JSON value: JSON Schema draft 4, with OpenAPI's
// nullable, x-kubernetes-int-or-string, and the string formats of package schema.
func Compile(value map[string]any) (*Schema, error) {
	c := jsonschema.NewCompiler()
	c.Draft = jsonschema.Draft4
	c.LoadURL = func(address string) (io.ReadCloser, error) {
		return nil, fmt.Errorf("%s is outside of the schema", address)
	}
	source := jsonx.CloneObject(value)
	translate(source, c)
	const home = "coracle:///schema.json"
	if err := c.AddResource(home, bytes.NewReader(jsonx.Append(nil, source))); err != nil {
		return nil, fmt.Errorf("plain: %w", err)
	}
	compiled, err := c.Compile(home)
	if err != nil {
		return nil, fmt.Errorf("plain: %w", err)
	}
	return &Schema{compiled}, nil
}

// translate rewrites a node and those below it into draft 4, and teaches c their formats.
func translate(node map[string]any, c *jsonschema.Compiler) {
	if node == nil {
		return
	}
	delete(node, "$schema")
	types := jsonx.Strings(node, "type")
	if jsonx.Bool(node, "x-kubernetes-int-or-string") {
		types = []string{"integer", "string"}
	} else if name := jsonx.String(node, "type"); name != "" {
		types = []string{name}
	}
	if len(types) > 0 && jsonx.Bool(node, "nullable") {
		types = append(types, "null")
	}
	if len(types) > 0 {
		node["type"] = jsonx.FromStrings(types)
	}
	translateFormat(node, c)
	relax(node)
	for _, keyword := range []string{"properties", "patternProperties", "definitions"} {
		for name := range jsonx.Map(node, keyword) {
			translate(jsonx.Map(node, keyword, name), c)
		}
	}
	for _, keyword := range []string{"items", "additionalProperties", "not", "allOf", "anyOf", "oneOf"} {
		translate(jsonx.Map(node, keyword), c)
		for _, branch := range jsonx.Maps(node, keyword) {
			translate(branch, c)
		}
	}
}

func translateFormat(node map[string]any, c *jsonschema.Compiler) {
	name := jsonx.String(node, "format")
	valid := formats.Lookup(name)
	if valid == nil {
		delete(node, "format")
		return
	}
	c.Formats[name] = func(value any) bool {
		text, ok := value.(string)
		return !ok || valid(text)
	}
}

// relax drops what a CRD may say to no effect, and draft 4 forbids.
func relax(node map[string]any) {
	for flag, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if node[bound] == nil {
			delete(node, flag)
		}
	}
	for _, keyword := range []string{"required", "enum"} {
		seen := map[string]bool{}
		node[keyword] = slices.DeleteFunc(jsonx.List(node, keyword), func(member any) bool {
			text := string(jsonx.Append(nil, member))
			repeated := seen[text]
			seen[text] = true
			return repeated
		})
	}
	for _, keyword := range []string{"required", "enum", "allOf", "anyOf", "oneOf"} {
		if len(jsonx.List(node, keyword)) == 0 {
			delete(node, keyword)
		}
	}
}

// maxErrors is how many errors Validate lists at most.
const maxErrors = 1000

// Validate checks a JSON value. The path may be nil.
func (s *Schema) Validate(path *field.Path, value any) field.ErrorList {
	err := s.compiled.Validate(value)
	var failure *jsonschema.ValidationError
	switch {
	case err == nil:
		return nil
	case !errors.As(err, &failure):
		return field.ErrorList{field.InternalError(path, err)}
	}
	errs := collect(nil, failure, path, value)
	slices.SortStableFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Field, b.Field) })
	return errs
}

// collect appends an error for each leaf of the library's tree of causes.
func collect(errs field.ErrorList, failure *jsonschema.ValidationError, root *field.Path, whole any) field.ErrorList {
	for _, cause := range failure.Causes {
		errs = collect(errs, cause, root, whole)
	}
	if len(failure.Causes) > 0 || len(errs) >= maxErrors {
		return errs
	}
	path, value := locate(failure.InstanceLocation, root, whole)
	switch value.(type) {
	case map[string]any, []any:
		value = field.OmitValueType{}
	}
	switch keyword := failure.KeywordLocation; {
	case strings.HasSuffix(keyword, "/type"), strings.HasSuffix(keyword, "/format"):
		return append(errs, field.TypeInvalid(path, value, failure.Message))
	case strings.HasSuffix(keyword, "/required"):
		return append(errs, field.Required(path, failure.Message))
	}
	return append(errs, field.Invalid(path, value, failure.Message))
}

// locate follows a JSON pointer, in the form that it has in a URL.
func locate(pointer string, path *field.Path, value any) (*field.Path, any) {
	for _, token := range strings.Split(pointer, "/")[1:] {
		if list, ok := value.([]any); ok {
			if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(list) {
				path, value = path.Index(i), list[i]
			}
			continue
		}
		if unescaped, err := url.PathUnescape(token); err == nil {
			token = unescaped
		}
		token = strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")
		object, _ := value.(map[string]any)
		path, value = path.Child(token), object[token]
	}
	return path, value
}
