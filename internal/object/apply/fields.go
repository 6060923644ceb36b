package apply

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"sigs.k8s.io/structured-merge-diff/v4/fieldpath"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// fields is a set of paths in the form of fieldsV1: a tree whose keys are such as `f:name`,
// `k:{"id":1}` and `v:"a"`. A node is in the set if it is empty or has the key ".". Nil is
// no node, and an empty root is the empty set. Trees share nodes, so none is changed once built.
type fields = map[string]any

const selfKey = "."

func child(f fields, key string) fields {
	node, _ := f[key].(fields)
	return node
}

func isMember(node fields) bool { return node != nil && (len(node) == 0 || node[selfKey] != nil) }

// seal finishes a new node, which may be nil, from its children and its own membership.
func seal(node fields, member bool) fields {
	delete(node, selfKey)
	switch {
	case len(node) > 0 && member:
		node[selfKey] = fields{}
	case len(node) == 0 && member:
		return fields{}
	case len(node) == 0:
		return nil
	}
	return node
}

// put adds a child, if there is one, to a node that is being built and may be nil so far.
func put(node fields, key string, child fields) fields {
	if child == nil {
		return node
	}
	if node == nil {
		node = fields{}
	}
	node[key] = child
	return node
}

// smaller returns the node with fewer children. Looping over that one keeps
// the work for many managers in proportion to their total size.
func smaller(a, b fields) fields {
	if len(b) < len(a) {
		return b
	}
	return a
}

// minus returns a without the members of b, and whether that is less than a.
func minus(a, b fields) (fields, bool) {
	if a == nil || b == nil {
		return a, false
	}
	var out fields
	for key := range smaller(a, b) {
		if rest, less := minus(child(a, key), child(b, key)); less && key != selfKey {
			if out == nil {
				out = maps.Clone(a)
			}
			delete(out, key)
			put(out, key, rest)
		}
	}
	member := isMember(a) && !isMember(b)
	if out == nil {
		if member == isMember(a) {
			return a, false
		}
		out = maps.Clone(a)
	}
	return seal(out, member), true
}

// common returns the members of both a and b.
func common(a, b fields) (out fields) {
	if a == nil || b == nil {
		return nil
	}
	for key := range smaller(a, b) {
		if key != selfKey {
			out = put(out, key, common(child(a, key), child(b, key)))
		}
	}
	return seal(out, isMember(a) && isMember(b))
}

// contains reports whether every member of b is in a.
func contains(a, b fields) bool {
	if a == nil || b == nil || isMember(b) && !isMember(a) {
		return b == nil
	}
	if len(b) == 0 || jsonx.Same(a, b) {
		return true
	}
	for key, node := range b {
		if node, _ := node.(fields); key != selfKey && !contains(child(a, key), node) {
			return false
		}
	}
	return true
}

// union returns the members of a and of b.
func union(a, b fields) fields {
	switch {
	case a == nil:
		return b
	case contains(a, b):
		return a
	}
	return unionOf([]fields{a, b})
}

// unionOf returns the members of all nodes, in a time linear in their total size.
func unionOf(nodes []fields) fields {
	if len(nodes) == 1 {
		return nodes[0]
	}
	member, children := false, map[string][]fields{}
	for _, node := range nodes {
		member = member || isMember(node)
		for key := range node {
			if key != selfKey {
				children[key] = append(children[key], child(node, key))
			}
		}
	}
	out := make(fields, len(children))
	for key, same := range children {
		put(out, key, unionOf(same))
	}
	return seal(out, member)
}

// pathSet returns the set that has one path of members' names, such as ".spec.replicas".
func pathSet(path string) fields {
	set := fields{}
	names := strings.Split(strings.TrimPrefix(path, "."), ".")
	for i := len(names) - 1; i >= 0; i-- {
		set = fields{"f:" + names[i]: set}
	}
	return set
}

// cut returns a tree without a node and all below it.
func cut(f fields, path []string) fields {
	if len(path) == 0 {
		return nil
	}
	node := child(f, path[0])
	if node == nil {
		return f
	}
	member := isMember(f)
	f = maps.Clone(f)
	delete(f, path[0])
	return seal(put(f, path[0], cut(node, path[1:])), member)
}

// dropServerFields removes what nobody can own from a tree whose root and metadata are still being built.
func dropServerFields(f fields) {
	delete(f, "f:apiVersion")
	delete(f, "f:kind")
	meta := child(f, "f:metadata")
	for _, key := range [...]string{selfKey, "f:name", "f:namespace", "f:creationTimestamp", "f:selfLink", "f:uid",
		"f:generation", "f:managedFields", "f:resourceVersion"} {
		delete(meta, key)
	}
	if len(meta) == 0 {
		delete(f, "f:metadata")
	}
}

// canonical returns a client's fieldsV1 node as the server would write it.
func canonical(value any) (fields, error) {
	node, ok := value.(fields)
	if !ok && value != nil {
		return nil, fmt.Errorf("expected an object, got %T", value)
	}
	var out fields
	member := false
	for key, value := range node {
		if key == selfKey {
			member = true
			continue
		}
		element, err := fieldpath.DeserializePathElement(key)
		if errors.Is(err, fieldpath.ErrUnknownPathElementType) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("parsing key as path element: %w", err)
		}
		if key, err = fieldpath.SerializePathElement(element); err != nil {
			return nil, err
		}
		below, err := canonical(value)
		if err != nil {
			return nil, err
		}
		out = put(out, key, union(child(out, key), below))
	}
	return seal(out, member || out == nil), nil
}
