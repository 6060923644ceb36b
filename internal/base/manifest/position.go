package manifest

import (
	"strconv"
	"strings"
	"sync"

	yaml "go.yaml.in/yaml/v3"
)

// A source is the text of a document, or of a list of them. It is parsed for positions only when one is asked for.
type source struct {
	text []byte
	line int // of the file, at which text starts

	once sync.Once
	root *yaml.Node // nil if the text cannot be parsed for positions
}

// node returns the document's own node, or nil.
func (d *Document) node() *yaml.Node {
	s := d.source
	if s == nil {
		return nil
	}
	s.once.Do(func() {
		// YAML lacks two of JSON's escapes. They are replaced by others of the same length, which keeps the columns.
		text := strings.NewReplacer(`\ud`, `\u1`, `\uD`, `\u1`, `\/`, `\\`).Replace(string(s.text))
		var document yaml.Node
		if yaml.Unmarshal([]byte(text), &document) == nil && len(document.Content) > 0 {
			s.root = document.Content[0]
		}
	})
	node := s.root
	for _, i := range d.items {
		if _, node, _ = follow(node, "items"); node != nil {
			_, node, _ = follow(node, "["+strconv.Itoa(i)+"]")
		}
	}
	return node
}

// Position returns the line and the column, from 1, of a field such as `spec.ports[0].name` or
// `metadata.labels[app]`. For a field that is absent, it is the place of the nearest parent.
func (d *Document) Position(path string) (line, column int) {
	node := d.node()
	if node == nil {
		return d.Line, 1
	}
	found := node
	for path != "" {
		var at *yaml.Node
		if at, node, path = follow(node, strings.TrimPrefix(path, ".")); at == nil {
			break
		}
		found = at
	}
	return d.source.line + found.Line - 1, found.Column
}

// follow takes the first step of a path. at is where that step is written: a key, or an item. It is nil if there is none.
func follow(node *yaml.Node, path string) (at, value *yaml.Node, rest string) {
	if node != nil && node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	switch {
	case node == nil:
	case node.Kind == yaml.SequenceNode:
		number, rest, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
		if i, err := strconv.Atoi(number); err == nil && i >= 0 && i < len(node.Content) {
			return node.Content[i], node.Content[i], rest
		}
	case node.Kind == yaml.MappingNode:
		// A key may hold dots, so the longest that fits is taken; and of equal keys the last, which wins.
		for i := 0; i+1 < len(node.Content); i += 2 {
			if after, ok := cutKey(path, node.Content[i].Value); ok && (at == nil || len(after) <= len(rest)) {
				at, value, rest = node.Content[i], node.Content[i+1], after
			}
		}
	}
	return at, value, rest
}

func cutKey(path, key string) (rest string, ok bool) {
	if inside, bracketed := strings.CutPrefix(path, "["); bracketed {
		if rest, ok = strings.CutPrefix(inside, key); ok {
			return strings.CutPrefix(rest, "]")
		}
	}
	rest, ok = strings.CutPrefix(path, key)
	return rest, ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// A Duplicate is a key that repeats an earlier one in the same object, whose value it replaces.
type Duplicate struct {
	Key          string
	Line, Column int
}

// Duplicates lists the document's repeated keys.
func (d *Document) Duplicates() []Duplicate {
	var found []Duplicate
	var visit func(*yaml.Node)
	visit = func(node *yaml.Node) {
		seen := map[string]bool{}
		for i, child := range node.Content {
			if node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode && child.Value != "<<" {
				if seen[child.Value] {
					found = append(found, Duplicate{child.Value, d.source.line + child.Line - 1, child.Column})
				}
				seen[child.Value] = true
			}
			visit(child)
		}
	}
	if node := d.node(); node != nil {
		visit(node)
	}
	return found
}
