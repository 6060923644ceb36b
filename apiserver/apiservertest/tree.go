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

	"github.com/coracle-k8s/coracle/internal/manifest"
)

// A tree is the files that Manifests found.
type tree struct {
	files    []file
	webhooks bool // whether anything answers for services
}

type file struct {
	path string
	data []byte
	// kustomized says that the file was written for kustomize, and patch that it changes another's object.
	kustomized, patch bool
}

type digest [sha256.Size]byte

func (t *tree) digest() digest {
	hash := sha256.New()
	fmt.Fprintln(hash, t.webhooks)
	for _, f := range t.files {
		fmt.Fprintln(hash, len(f.data), f.kustomized, f.patch)
		hash.Write(f.data)
	}
	return digest(hash.Sum(nil))
}

// A kustomization is as much of that file as tells objects from patches.
type kustomization struct {
	Resources             []string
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
	t := &tree{webhooks: webhooks}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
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
		if len(t.files) == before {
			return nil, fmt.Errorf("%s has no manifests", path)
		}
	}
	return t, nil
}

func (t *tree) add(f file) (err error) {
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
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return isKustomization(e.Name()) }); i >= 0 {
		if depth > 0 && filepath.Base(dir) == "samples" {
			return nil
		}
		if err := w.learn(filepath.Join(dir, entries[i].Name())); err != nil {
			return err
		}
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(dir, name)
		switch isPatch := slices.Contains(w.patches, path); {
		case strings.HasPrefix(name, "."), isKustomization(name):
		case entry.IsDir():
			err = w.folder(path, depth+1)
		case !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
		case !w.kustomized || isPatch || slices.Contains(w.resources, path) || !forKustomize(path):
			err = w.add(file{path: path, kustomized: w.kustomized, patch: isPatch})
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
	w.kustomized, w.resources, w.patches = true, beside(w.resources, k.Resources), beside(w.patches, k.PatchesStrategicMerge)
	return nil
}
