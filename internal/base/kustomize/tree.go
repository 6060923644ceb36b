package kustomize

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/coracle-k8s/coracle/internal/base/manifest"
)

// A tree is the disk as one build sees it. Kustomize has no switch against fetching a URL or cloning
// a repository, so the tree checks each file that could name one before it hands that file over.
type tree struct {
	filesys.FileSystem
	dir  string // the folder that is built, as its user knows it
	root string // the same, as kustomize knows it

	kustomizations map[string]string              // the folder that each kustomization file is for
	uses           map[string]use                 // of the files that kustomizations have named
	files          []string                       // the labels of those that were read
	parsed         map[string][]manifest.Document // the objects of resource files, by label
	buildMetadata  []string                       // what the root kustomization itself asks for
	ownSchema      bool                           // whether a kustomization has the field openapi
	// refusal is the first error of ReadFile. Kustomize would take it for an absent file.
	refusal error
}

// A use is what a file is named for. The zero value is any other YAML, such as a patch.
type use struct {
	resources bool
	data      bool   // it goes into a ConfigMap or a Secret, byte for byte
	pluginsOf string // it configures plugins for the kustomization in this folder
}

func newTree(dir string) (*tree, error) {
	t := &tree{
		FileSystem: filesys.MakeFsOnDisk(), dir: dir,
		kustomizations: map[string]string{}, uses: map[string]use{}, parsed: map[string][]manifest.Document{},
	}
	root, err := filesys.ConfirmDir(t.FileSystem, dir)
	t.root = root.String()
	return t, err
}

// label returns the path by which the user knows a file. It starts from dir, unless a link on the way makes that wrong.
func (t *tree) label(path string) string {
	relative, err := filepath.Rel(t.root, path)
	if label := filepath.Join(t.dir, relative); err == nil && t.resolve(label) == t.resolve(path) {
		path = label
	}
	return filepath.ToSlash(path)
}

// resolve returns the path by which kustomize asks for a file, or "" if there is no such file.
func (t *tree) resolve(path string) string {
	dir, name, err := t.FileSystem.CleanedAbs(path)
	if err != nil {
		return ""
	}
	return dir.Join(name)
}

// CleanedAbs notes the kustomizations that kustomize looks for, since a link may give one another name.
func (t *tree) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	dir, name, err := t.FileSystem.CleanedAbs(path)
	if err == nil && name != "" && manifest.IsKustomization(filepath.Base(path)) {
		t.kustomizations[dir.Join(name)] = filepath.Dir(path)
	}
	return dir, name, err
}

// ReadFile returns a file as UTF-8, once it has been checked.
func (t *tree) ReadFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	label := t.label(path)
	t.files = append(t.files, label)
	data, err = t.prepare(path, label, data)
	if err != nil && !errors.As(err, new(manifest.Errors)) {
		err = fmt.Errorf("%s: %w", label, err)
	}
	if t.refusal == nil {
		t.refusal = err
	}
	return data, err
}

func (t *tree) prepare(path, label string, data []byte) (text []byte, err error) {
	u, kustomizationOf := t.uses[path], t.kustomizations[path]
	if u == (use{data: true}) && kustomizationOf == "" {
		return data, nil
	}
	if u.resources {
		if t.parsed[label], err = manifest.Parse(label, data); err != nil {
			return nil, err
		}
	}
	if text, err = manifest.Text(data); err != nil {
		return nil, err
	}
	if err := checkAliases(text); err != nil {
		return nil, err
	}
	if kustomizationOf != "" {
		return t.prepareKustomization(kustomizationOf, text)
	}
	if u.pluginsOf != "" {
		err = t.checkPlugins(u.pluginsOf, text)
	}
	return text, err
}

func checkAliases(text []byte) error {
	for document := range bytes.SplitSeq(text, []byte("\n---")) {
		if err := manifest.CheckAliases(document); err != nil {
			return err
		}
	}
	return nil
}

// prepareKustomization checks a kustomization, and has the root one record where each object comes from.
func (t *tree) prepareKustomization(dir string, text []byte) ([]byte, error) {
	var k types.Kustomization
	if err := k.Unmarshal(text); err != nil {
		return nil, err
	}
	if err := t.checkKustomization(dir, &k); err != nil {
		return nil, err
	}
	t.ownSchema = t.ownSchema || len(k.OpenAPI) > 0
	if dir != t.root {
		return text, nil
	}
	t.buildMetadata = k.BuildMetadata
	k.BuildMetadata = append(slices.Clip(k.BuildMetadata), types.OriginAnnotations)
	return json.Marshal(k)
}
