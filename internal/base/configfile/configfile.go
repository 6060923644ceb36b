// Package configfile reads a file that configures a server, strictly, so that each error names its line.
//
// Reading goes on after a fault and yields zero values; [Node.Err] has the first fault.
// No error repeats a value unless the caller puts it there, since files hold secrets.
package configfile

import (
	"crypto/tls"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
)

// A Node is a value in a file, which may be absent.
type Node struct {
	file  *file
	path  string
	value any
}

type file struct {
	manifest.Document
	err error
}

// Read returns the one object in a YAML or JSON file.
func Read(path string) (Node, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Node{}, err
	}
	return Parse(path, data)
}

// Parse is Read for a file's contents.
func Parse(path string, data []byte) (Node, error) {
	documents, err := manifest.ParseUntyped(path, data)
	switch {
	case err != nil:
		return Node{}, err
	case len(documents) == 0:
		return Node{}, &manifest.Error{File: path, Line: 1, Message: "the file holds no configuration"}
	case len(documents) > 1:
		return Node{}, &manifest.Error{File: path, Line: documents[1].Line, Message: "the file holds a second document"}
	}
	if repeated := documents[0].Duplicates(); len(repeated) > 0 {
		return Node{}, &manifest.Error{File: path, Line: repeated[0].Line, Message: fmt.Sprintf("the key %q is repeated", repeated[0].Key)}
	}
	return Node{file: &file{Document: documents[0]}, value: documents[0].Object}, nil
}

// File returns the path of the node's file.
func (n Node) File() string { return n.file.File }

// Err returns the first fault found anywhere in the node's file.
func (n Node) Err() error { return n.file.err }

// Failf records a fault at the node.
func (n Node) Failf(format string, args ...any) {
	if n.file.err == nil {
		line, _ := n.file.Position(n.path)
		n.file.err = &manifest.Error{File: n.file.File, Line: line, Message: n.path + ": " + fmt.Sprintf(format, args...)}
	}
}

// Present reports whether the node is there, and not null.
func (n Node) Present() bool { return n.value != nil }

// as returns the node's value, or the zero value if it is absent or, which is a fault, of another type.
func as[T any](n Node, want string) T {
	value, ok := n.value.(T)
	if !ok && n.Present() {
		n.Failf("must be %s, not %s", want, jsonx.TypeName(n.value))
	}
	return value
}

// Field returns a field of an object.
func (n Node) Field(key string) Node {
	return Node{n.file, strings.TrimPrefix(n.path+"."+key, "."), as[map[string]any](n, "an object")[key]}
}

// Keys returns the names of an object's fields, in order.
func (n Node) Keys() []string { return slices.Sorted(maps.Keys(as[map[string]any](n, "an object"))) }

// Only returns an object that may have no other fields than the given ones.
func (n Node) Only(keys ...string) Node {
	for _, key := range n.Keys() {
		if !slices.Contains(keys, key) {
			n.Field(key).Failf("is not supported; the fields here are %s", strings.Join(keys, ", "))
		}
	}
	return n
}

// Items returns the items of a list.
func (n Node) Items() (items []Node) {
	for i, value := range as[[]any](n, "a list") {
		items = append(items, Node{n.file, fmt.Sprintf("%s[%d]", n.path, i), value})
	}
	return items
}

// Text returns a string, or "" if it is absent.
func (n Node) Text() string { return as[string](n, "a string") }

// Texts returns a list of strings.
func (n Node) Texts() (texts []string) {
	for _, item := range n.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Bool returns false if the value is absent.
func (n Node) Bool() bool { return as[bool](n, "true or false") }

// Int returns a whole number between two bounds. One that is absent counts as zero.
func (n Node) Int(least, most int64) int64 {
	number := as[int64](n, "a whole number")
	if number < least || number > most {
		n.Failf("must be a number from %d to %d", least, most)
	}
	return number
}

// Required returns a string that must not be empty.
func (n Node) Required() string {
	text := n.Text()
	if text == "" {
		n.Failf("is required")
	}
	return text
}

// OneOf returns a string that must be among the choices.
func (n Node) OneOf(choices ...string) string {
	text := n.Required()
	if !slices.Contains(choices, text) {
		n.Failf("%q is not supported; use %s", text, strings.Join(choices, " or "))
	}
	return text
}

// Path returns the name of another file, or "". A relative one starts from this file's folder.
func (n Node) Path() string {
	path := n.Text()
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(n.file.File), path)
}

// Contents returns the text of the file at [Node.Path], or nil if none is named.
func (n Node) Contents() []byte {
	if n.Path() == "" {
		return nil
	}
	text, err := ReadText(n.Path())
	if err != nil {
		n.Failf("%v", err)
	}
	return text
}

// ReadText returns a file that must not be empty as UTF-8 with LF, however it was saved.
func ReadText(path string) ([]byte, error) {
	data, err := manifest.ReadText(path)
	if err == nil && strings.TrimSpace(string(data)) == "" {
		return nil, fmt.Errorf("%s is empty", path)
	}
	return data, err
}

// ReadKeyPair is tls.LoadX509KeyPair for files however they were saved.
func ReadKeyPair(certificateFile, keyFile string) (tls.Certificate, error) {
	certificate, err := ReadText(certificateFile)
	if err != nil {
		return tls.Certificate{}, err
	}
	key, err := ReadText(keyFile)
	if err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(certificate, key)
}
