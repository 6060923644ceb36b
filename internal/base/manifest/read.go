// Package manifest reads objects from files as people save them.
package manifest

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Document is one object and where it was read.
type Document struct {
	File   string
	Line   int
	Object map[string]any
	// Built says that the object comes from a kustomization. File and Line are then those of its source.
	Built bool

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
	// untyped lets an object go without an apiVersion and a kind.
	untyped bool

	fsys  fs.FS
	build Builder // nil follows only a kustomization that is a plain list

	docs    []Document
	faults  Errors
	leftOut []string
	sources []string
	builtBy map[string]string // the folder whose kustomization read a file
}

func (r *reader) result() ([]Document, error) {
	if len(r.faults) > 0 {
		return r.docs, r.faults
	}
	return r.docs, nil
}

// ReadFS reads every .yaml, .yml and .json file in a tree, in the order of their names, and skips hidden
// files and folders. Faults in their text are [Errors], which name the file and the line.
//
// A folder with a kustomization stands for the resources that it lists. One that does more than list them is an error.
func ReadFS(fsys fs.FS) ([]Document, error) {
	r := reader{fsys: fsys}
	if err := r.path("."); err != nil {
		return nil, err
	}
	return r.result()
}

// ReadPaths is [ReadFS] for files and folders of the operating system. A file that is named may have any extension.
func ReadPaths(paths ...string) ([]Document, error) {
	batch, err := Read(nil, nil, paths...)
	return batch.Documents, err
}

// Read is [ReadPaths] with a builder for kustomizations. If stdin is not nil, the path "-" stands for it.
// The Batch is never nil.
func Read(stdin io.Reader, build Builder, paths ...string) (*Batch, error) {
	r := reader{fsys: disk{}, build: build}
	for _, p := range paths {
		if p == "-" && stdin != nil {
			data, err := io.ReadAll(stdin)
			if err != nil {
				return &Batch{}, fmt.Errorf("reading standard input: %w", err)
			}
			r.file("<stdin>", data)
		} else if err := r.path(filepath.ToSlash(p)); err != nil {
			return &Batch{}, err
		}
	}
	documents, err := r.result()
	return &Batch{Documents: documents, LeftOut: r.leftOut, Sources: r.sources}, err
}

// disk opens any path of the operating system. Unlike os.DirFS it takes absolute ones, and those with "..".
type disk struct{}

func (disk) Open(name string) (fs.File, error)     { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// path reads a file or a folder that the user has named.
func (r *reader) path(name string) error {
	r.builtBy = map[string]string{}
	if info, err := fs.Stat(r.fsys, name); err == nil && info.IsDir() {
		return r.folder(path.Clean(name))
	} else if err == nil && IsKustomization(path.Base(name)) {
		return r.folder(path.Dir(name))
	}
	return r.readFile(name)
}

func (r *reader) readFile(name string) error {
	data, err := fs.ReadFile(r.fsys, name)
	if err == nil {
		r.sources = append(r.sources, name)
		r.file(name, data)
	}
	return err
}

func (r *reader) folder(dir string) error {
	if file := r.kustomizationIn(dir); file != "" {
		return r.kustomization(file)
	}
	entries, err := fs.ReadDir(r.fsys, dir)
	if err != nil {
		return err
	}
	r.sources = append(r.sources, dir)
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return strings.HasPrefix(e.Name(), ".") || !e.IsDir() && !isManifest(e.Name())
	})
	if isProject, err := r.project(dir, entries); isProject || err != nil {
		return err
	}
	for _, entry := range entries {
		read := r.readFile
		if entry.IsDir() {
			read = r.folder
		}
		if err := read(path.Join(dir, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

func isManifest(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name)))
}
