package manifest

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
)

// A Builder returns the objects of a kustomization, given its file, and the files that it read for
// them, by paths that start as that file's does. Faults in their text are [Errors].
type Builder func(kustomization string) (documents []Document, files []string, err error)

// IsKustomization reports whether kustomize takes a file of this name for a folder's kustomization.
func IsKustomization(name string) bool { return slices.Contains(kustomizationNames(), name) }

func kustomizationNames() []string {
	return []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}
}

// kustomizationIn returns the path of a folder's kustomization, or "".
func (r *reader) kustomizationIn(dir string) string {
	for _, name := range kustomizationNames() {
		if info, err := fs.Stat(r.fsys, path.Join(dir, name)); err == nil && !info.IsDir() {
			return path.Join(dir, name)
		}
	}
	return ""
}

func (r *reader) buildOne(file string) ([]Document, []string, error) {
	if r.build != nil {
		return r.build(file)
	}
	listed := reader{fsys: r.fsys}
	if err := listed.followList(file); err != nil {
		return nil, nil, err
	}
	documents, err := listed.result()
	return documents, listed.sources, err
}

// kustomization adds the objects of a kustomization.
func (r *reader) kustomization(file string) error {
	documents, files, err := r.buildOne(file)
	return r.addBuilt(path.Dir(file), documents, files, err)
}

// addBuilt takes what a Builder has returned. Two kustomizations that share a file, as a base and its overlay
// do, are alternatives, and only the user knows which is meant.
func (r *reader) addBuilt(dir string, documents []Document, files []string, err error) error {
	var faults Errors
	if err != nil && !errors.As(err, &faults) {
		return err
	}
	for _, file := range files {
		if other := r.builtBy[file]; other != "" && other != dir {
			return fmt.Errorf("the kustomizations in %s and %s both include %s: name the folder that you mean", other, dir, file)
		}
		r.builtBy[file] = dir
	}
	r.docs, r.faults, r.sources = append(r.docs, documents...), append(r.faults, faults...), append(r.sources, files...)
	return nil
}

// project reads a folder that is laid out as kubebuilder's config is, and reports whether it is. There
// the kustomization in the folder default gathers those of its neighbours that are deployed.
// Only a caller with a Builder is told what is left out, so without one no folder is read in this way.
func (r *reader) project(dir string, entries []fs.DirEntry) (bool, error) {
	file := r.kustomizationIn(path.Join(dir, "default"))
	if file == "" || r.build == nil {
		return false, nil
	}
	documents, files, err := r.build(file)
	var leftOut []string
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if !slices.ContainsFunc(files, func(f string) bool { return strings.HasPrefix(f, name+"/") }) {
			leftOut = append(leftOut, fmt.Sprintf("%s: %s does not include it", name, file))
		}
	}
	if err == nil && len(entries)-len(leftOut) <= 1 { // it includes no neighbour
		return false, nil
	}
	if err == nil {
		r.leftOut = append(r.leftOut, leftOut...)
	}
	return true, r.addBuilt(path.Dir(file), documents, files, err)
}

// followList reads the resources of a kustomization that does nothing but list them, which needs no kustomize.
func (r *reader) followList(file string) error {
	if slices.Contains(r.sources, file) {
		return fmt.Errorf("%s is included twice", file)
	}
	r.sources = append(r.sources, file)
	resources, err := r.plainList(file)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	for _, resource := range resources {
		name := path.Join(path.Dir(file), fmt.Sprint(resource))
		if inner := r.kustomizationIn(name); inner != "" {
			err = r.followList(inner)
		} else if err = r.readFile(name); err != nil {
			err = fmt.Errorf("%s: the resource %q is no file or kustomization in this tree: %w", file, resource, err)
		}
		if err != nil {
			return err
		}
	}
	r.docs = slices.DeleteFunc(r.docs, func(d Document) bool { // as kustomize does
		local := jsonx.Get(d.Object, "metadata", "annotations", "config.kubernetes.io/local-config")
		return local != nil && local != "false"
	})
	return nil
}

func (r *reader) plainList(file string) (resources []any, err error) {
	text, err := fs.ReadFile(r.fsys, file)
	if err != nil {
		return nil, err
	}
	if text, err = Text(text); err != nil {
		return nil, err
	}
	value, err := DecodeYAML(text)
	if err != nil {
		return nil, err
	}
	fields, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		// Configurations only tell kustomize where the changes of other fields apply.
		if fields[key] != nil && !slices.Contains([]string{"apiVersion", "kind", "metadata", "resources", "configurations"}, key) {
			return nil, fmt.Errorf(`the field %q needs kustomize: apply the output of "kustomize build"`, key)
		}
	}
	resources, ok := fields["resources"].([]any)
	if !ok {
		return nil, errors.New("it has no list of resources")
	}
	return resources, nil
}
