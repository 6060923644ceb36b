package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// Parse reads the documents of one file, and unwraps lists. Each has an apiVersion and a kind.
// Like kubectl, it goes by the text and not by the name: JSON objects in a row, or YAML 1.1.
func Parse(file string, data []byte) ([]Document, error) {
	var r reader
	r.file(file, data)
	return r.result()
}

// ParseUntyped is [Parse] for objects that need no apiVersion and no kind.
func ParseUntyped(file string, data []byte) ([]Document, error) {
	r := reader{untyped: true}
	r.file(file, data)
	return r.result()
}

func (r *reader) fail(file string, line int, format string, args ...any) {
	r.faults = append(r.faults, &Error{file, line, fmt.Sprintf(format, args...)})
}

func (r *reader) file(file string, data []byte) {
	text, fault := decodeText(data)
	if fault != nil {
		r.fail(file, fault.Line, "%s", fault.Message)
		return
	}
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		r.yaml(file, text)
		return
	}
	// YAML can start with a brace too. If the text is neither, the file's extension decides which error is reported.
	asJSON, asYAML := reader{untyped: r.untyped}, reader{untyped: r.untyped}
	chosen := &asJSON
	if !asJSON.json(file, text) {
		asYAML.yaml(file, text)
		whole := len(asYAML.faults) == 0
		if whole || !strings.HasSuffix(strings.ToLower(file), ".json") {
			chosen = &asYAML
		}
	}
	r.docs, r.faults = append(r.docs, chosen.docs...), append(r.faults, chosen.faults...)
}

// json reads values in a row, and reports whether the text was JSON to its end.
func (r *reader) json(file string, text []byte) bool {
	decoder := json.NewDecoder(bytes.NewReader(text))
	for line, counted := 1, 0; ; {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return true
		} else if err != nil {
			rest := text[decoder.InputOffset():]
			end := len(bytes.TrimRight(rest, " \t\n"))
			var syntax *json.SyntaxError
			if errors.As(json.Unmarshal(rest[:end], &raw), &syntax) {
				end = max(int(syntax.Offset)-1, 0)
			}
			r.fail(file, 1+lineCount(text[:len(text)-len(rest)+end]), "invalid JSON: %v", err)
			return false
		}
		start := int(decoder.InputOffset()) - len(raw)
		line, counted = line+lineCount(text[counted:start]), start
		if value, err := jsonx.Decode(raw); err != nil {
			r.fail(file, line, "%v", err)
		} else {
			r.document(Document{File: file, Line: line, source: &source{text: raw, line: line}}, value)
		}
	}
}

func lineCount(text []byte) int { return bytes.Count(text, []byte("\n")) }

// yaml splits a text at its document markers, so that a fault in one document does not hide the next.
func (r *reader) yaml(file string, text []byte) {
	var current *source // from a document's first line that is not blank or a comment
	start, offset, number := 0, 0, 0
	finish := func() {
		if current != nil {
			current.text = text[start:offset]
			r.yamlDocument(file, current)
		}
		current = nil
	}
	for line := range bytes.Lines(text) {
		number++
		marker := len(line) >= 3 && (string(line[:3]) == "---" || string(line[:3]) == "...")
		switch {
		case marker && isBlank(line[3:]):
			finish()
		case marker && line[0] == '-':
			finish()
			r.fail(file, number, "only a comment may follow the document separator ---")
		case current == nil && !isBlank(line) && !bytes.HasPrefix(line, []byte("%YAML")):
			current, start = &source{line: number}, offset
		}
		offset += len(line)
	}
	finish()
}

func isBlank(line []byte) bool {
	line = bytes.TrimLeft(line, " \t\n")
	return len(line) == 0 || line[0] == '#'
}

func (r *reader) yamlDocument(file string, from *source) {
	value, err := decodeYAMLOnce(from.text)
	if err != nil {
		line, message := explainYAML(err, from.text)
		r.fail(file, from.line+line-1, "invalid YAML: %s%s", message, hint(from.text, line))
		return
	}
	// Two objects without a separator read as one with repeated keys, and the first would be lost.
	if line := secondKind(from.text); line > 0 {
		r.fail(file, from.line+line-1, "the object has a second kind; put a line with --- between two objects")
	} else if value != nil {
		r.document(Document{File: file, Line: from.line, source: from}, value)
	}
}

// secondKind returns the line on which a document's top level has the key kind again, or 0.
func secondKind(text []byte) int {
	number, seen := 0, false
	for line := range bytes.Lines(text) {
		number++
		isKind := bytes.HasPrefix(line, []byte("kind: "))
		if isKind && seen {
			return number
		}
		seen = seen || isKind
	}
	return 0
}

// document adds a value as a document, or the items if it is a list.
func (r *reader) document(doc Document, value any) {
	var ok bool
	if doc.Object, ok = value.(map[string]any); !ok {
		r.fail(doc.File, doc.Line, "expected an object with apiVersion and kind, found %s", jsonx.TypeName(value))
		return
	}
	if isList(doc.Object) {
		r.list(doc)
		return
	}
	for _, key := range []string{"apiVersion", "kind"} {
		if !r.untyped && jsonx.String(doc.Object, key) == "" {
			r.fail(doc.File, doc.Line, "the object has no %s", key)
			return
		}
	}
	r.docs = append(r.docs, doc)
}

// isList reports whether a document is a list. An object's kind may end in List too, but only an object has a name.
func isList(object map[string]any) bool {
	kind := jsonx.String(object, "kind")
	_, hasItems := object["items"]
	return kind == "List" || strings.HasSuffix(kind, "List") && hasItems && jsonx.String(object, "metadata", "name") == ""
}

func (r *reader) list(list Document) {
	items, ok := list.Object["items"].([]any)
	if !ok && list.Object["items"] != nil {
		line, _ := list.Position("items")
		r.fail(list.File, line, "the items of a list must be an array")
	}
	itemKind := strings.TrimSuffix(jsonx.String(list.Object, "kind"), "List")
	for i, item := range items {
		doc := list
		doc.items = append(slices.Clip(list.items), i)
		doc.Line, _ = doc.Position("")
		// A server leaves the type out of the items of a PodList.
		if object, ok := item.(map[string]any); ok && itemKind != "" && object["kind"] == nil && object["apiVersion"] == nil {
			object["kind"], object["apiVersion"] = itemKind, list.Object["apiVersion"]
		}
		r.document(doc, item)
	}
}
