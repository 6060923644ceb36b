// Package manifest reads objects from files as people save them.
package manifest

import "io/fs"

// A Document is one object and where it was read.
type Document struct {
	File   string
	Line   int
	Object map[string]any
}

// ReadFS reads every .yaml, .yml and .json file in a tree. Errors name the file and the line.
func ReadFS(fsys fs.FS) ([]Document, error) { panic("pending") }

// ReadPaths reads files and folders of the operating system.
func ReadPaths(paths ...string) ([]Document, error) { panic("pending") }

// Parse reads the documents of one file, and unwraps lists.
func Parse(file string, data []byte) ([]Document, error) { panic("pending") }

// Text returns a file's text as UTF-8 with LF, without a byte order mark, from UTF-8 or UTF-16.
func Text(data []byte) ([]byte, error) { panic("pending") }
