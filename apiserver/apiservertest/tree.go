package apiservertest

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/internal/base/manifest"
)

// A tree is the files that Manifests found.
type tree struct {
	files    []file
	seen     map[string]bool // files and folders, by absolute path
	webhooks bool            // whether anything answers for services
}

type file struct {
	path string
	data []byte
	// kustomized says that the file was written for kustomize, listed that
	// it is among the resources, and patch that it changes another's object.
	kustomized, listed, patch bool
}

// maxDepth ends a cycle of links.
const maxDepth = 32

type digest [sha256.Size]byte

func (t *tree) digest() digest {
	hash := sha256.New()
	fmt.Fprintln(hash, t.webhooks)
	for _, f := range t.files {
		fmt.Fprintln(hash, len(f.data), f.kustomized, f.listed, f.patch, f.path)
		hash.Write(f.data)
	}
	return digest(hash.Sum(nil))
}

// A kustomization is as much of that file as tells objects from patches.
type kustomization struct {
	Resources, Bases      []string
	Patches               []struct{ Path string }
	PatchesStrategicMerge []string
}

// A walk is what the kustomizations above a folder have said.
type walk struct {
	*tree
	kustomized         bool
	resources, patches []string
}

func findManifests(paths []string, webhooks bool) (*tree, error) {
	t := &tree{webhooks: webhooks, seen: map[string]bool{}}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if path = filepath.Clean(path); t.seen[absolute(path)] {
			continue
		}
		before := len(t.files)
		if info.IsDir() {
			err = walk{tree: t}.folder(path, 0)
		} else {
			err = t.add(file{path: path})
		}
		if err != nil {
			return nil, err
		}
		if len(t.files) == before && !t.hasBelow(path) {
			return nil, fmt.Errorf("%s has no manifests", path)
		}
	}
	return t, nil
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func (t *tree) hasBelow(dir string) bool {
	prefix := absolute(dir) + string(filepath.Separator)
	return slices.ContainsFunc(t.files, func(f file) bool { return strings.HasPrefix(absolute(f.path), prefix) })
}

// visit reports whether a file or a folder is met for the first time.
func (t *tree) visit(path string) bool {
	path = absolute(path)
	first := !t.seen[path]
	t.seen[path] = true
	return first
}

func (t *tree) add(f file) (err error) {
	if !t.visit(f.path) {
		return nil
	}
	f.data, err = os.ReadFile(f.path)
	t.files = append(t.files, f)
	return err
}

func isKustomization(name string) bool {
	return name == "kustomization.yaml" || name == "kustomization.yml" || name == "Kustomization"
}

func (w walk) folder(dir string, depth int) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return isKustomization(e.Name()) })
	if i >= 0 && depth > 0 && filepath.Base(dir) == "samples" || !w.visit(dir) {
		return nil
	}
	inherited := len(w.resources)
	if i >= 0 {
		if err := w.learn(filepath.Join(dir, entries[i].Name())); err != nil {
			return err
		}
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(dir, name)
		switch isPatch, listed := slices.Contains(w.patches, path), slices.Contains(w.resources, path); {
		case strings.HasPrefix(name, "."), isKustomization(name):
		case entry.IsDir():
			err = w.folder(path, depth+1)
		case !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
		case !w.kustomized || isPatch || listed || !forKustomize(path):
			err = w.add(file{path: path, kustomized: w.kustomized, listed: listed, patch: isPatch})
		}
		if err != nil {
			return err
		}
	}
	return w.follow(w.resources[inherited:], depth+1)
}

// follow reads the resources that lie outside a kustomization's folder. One that is not on disk, such as a URL, is passed over.
func (w walk) follow(resources []string, depth int) error {
	for _, path := range resources {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			continue
		case depth > maxDepth:
			return fmt.Errorf("%s: the kustomizations list each other without end", path)
		case info.IsDir():
			err = w.folder(path, depth)
		default:
			err = w.add(file{path: path, kustomized: true, listed: true})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// forKustomize knows by its name a file that no kustomization lists: kubebuilder writes patches that are switched off.
func forKustomize(path string) bool {
	words := strings.FieldsFunc(filepath.Base(path), func(r rune) bool { return r == '_' || r == '-' || r == '.' })
	return filepath.Base(filepath.Dir(path)) == "patches" || slices.Contains(words, "patch") || slices.Contains(words, "kustomizeconfig")
}

func (w *walk) learn(path string) error {
	var k kustomization
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = manifest.Text(data)
	}
	if err == nil {
		err = yaml.Unmarshal(data, &k)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, patch := range k.Patches {
		k.PatchesStrategicMerge = append(k.PatchesStrategicMerge, patch.Path)
	}
	beside := func(known, names []string) []string {
		known = slices.Clip(known)
		for _, name := range names {
			known = append(known, filepath.Join(filepath.Dir(path), name))
		}
		return known
	}
	w.kustomized, w.resources, w.patches = true, beside(w.resources, append(k.Resources, k.Bases...)), beside(w.patches, k.PatchesStrategicMerge)
	return nil
}
