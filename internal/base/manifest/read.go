// Package manifest reads objects from files as people save them.
package manifest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A Document is one object and where it was read.
type Document struct {
	File   string
	Line   int
	Object map[string]any

	source *source // the text that it came from
	items  []int   // its place in the source, if that is a list
}

// An Error is a fault in the text of a file.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// Errors are all the faults of the files that were read. They come with the documents that had none.
type Errors []*Error

func (e Errors) Error() string {
	if len(e) > 1 {
		return fmt.Sprintf("%v (and %d more)", e[0], len(e)-1)
	}
	return e[0].Error()
}

// A reader gathers documents and faults.
type reader struct {
	docs   []Document
	faults Errors
}

func (r *reader) result() ([]Document, error) {
	if len(r.faults) > 0 {
		return r.docs, r.faults
	}
	return r.docs, nil
}

// ReadFS reads every .yaml, .yml and .json file in a tree, in the order of their names. It skips hidden
// files and folders, and Kustomize's own files. Faults in their text are [Errors], which name the file and the line.
func ReadFS(fsys fs.FS) ([]Document, error) {
	var r reader
	if err := r.tree(fsys, func(name string) string { return name }); err != nil {
		return nil, err
	}
	return r.result()
}

// ReadPaths reads files and folders of the operating system. A file that is named may have any extension.
func ReadPaths(paths ...string) ([]Document, error) {
	var r reader
	for _, p := range paths {
		if err := r.path(p); err != nil {
			return nil, err
		}
	}
	return r.result()
}

// ReadArgs is ReadPaths for a command's arguments, among which "-" stands for stdin.
func ReadArgs(stdin io.Reader, paths ...string) ([]Document, error) {
	var r reader
	for _, p := range paths {
		if p != "-" {
			if err := r.path(p); err != nil {
				return nil, err
			}
			continue
		}
		data, err := io.ReadAll(stdin)
		if err != nil {
			return nil, fmt.Errorf("reading standard input: %w", err)
		}
		r.file("<stdin>", data)
	}
	return r.result()
}

func (r *reader) path(p string) error {
	if info, err := os.Stat(p); err == nil && info.IsDir() {
		return r.tree(os.DirFS(p), func(name string) string { return filepath.Join(p, filepath.FromSlash(name)) })
	}
	data, err := os.ReadFile(p)
	if err == nil {
		r.file(p, data)
	}
	return err
}

// tree reads a tree. label turns a file's name there into the one that its user knows.
func (r *reader) tree(fsys fs.FS, label func(string) string) error {
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() && hidden {
			return fs.SkipDir
		}
		if entry.IsDir() || hidden || !isManifest(name) {
			return nil
		}
		data, err := fs.ReadFile(fsys, name)
		if err == nil {
			r.file(label(name), data)
		}
		return err
	})
	if failure := (*fs.PathError)(nil); errors.As(err, &failure) && fs.ValidPath(failure.Path) {
		return &fs.PathError{Op: failure.Op, Path: label(failure.Path), Err: failure.Err}
	}
	return err
}

func isManifest(name string) bool {
	name = strings.ToLower(path.Base(name))
	switch stem := strings.TrimSuffix(name, path.Ext(name)); path.Ext(name) {
	case ".yaml", ".yml", ".json":
		return stem != "kustomization" && stem != "kustomizeconfig"
	}
	return false
}
