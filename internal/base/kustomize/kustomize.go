// Package kustomize reads manifests, and builds the kustomizations among them as "kustomize build" does.
// It fetches nothing and runs no program. Package apiserver must not import it.
package kustomize

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
)

// building guards the schema that kustomize keeps in package variables.
var building sync.Mutex

// Read is [manifest.Read] with kustomize as the builder.
func Read(stdin io.Reader, paths ...string) (*manifest.Batch, error) {
	return manifest.Read(stdin, build, paths...)
}

func build(kustomization string) (documents []manifest.Document, files []string, err error) {
	t, err := newTree(filepath.Dir(kustomization))
	if err != nil {
		return nil, nil, err
	}
	building.Lock()
	defer building.Unlock()
	defer func() {
		if t.ownSchema {
			openapi.ResetOpenAPI()
		}
		if cause := recover(); cause != nil { // kustomize panics on some input, such as a broken schema
			err = fmt.Errorf("%s: %v", kustomization, cause)
		}
	}()
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(t, t.root)
	if t.refusal != nil {
		return nil, nil, t.refusal
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", kustomization, err)
	}
	for _, r := range built.Resources() {
		d, err := t.document(r, kustomization)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", kustomization, err)
		}
		documents = append(documents, d)
	}
	return documents, t.files, nil
}

// document returns a built object with the place of its source. That of a generated one is its kustomization.
func (t *tree) document(r *resource.Resource, kustomization string) (manifest.Document, error) {
	d := manifest.Document{File: kustomization, Line: 1}
	origin, err := r.GetOrigin()
	if err != nil {
		return d, err
	}
	if origin != nil {
		d.File = t.label(filepath.Join(t.root, cmp.Or(origin.Path, origin.ConfiguredIn)))
	}
	// A name may have gained a prefix and a suffix, so the source is the one with the longest name that is a part of it.
	longest := -1
	for _, source := range t.parsed[d.File] {
		name := jsonx.String(source.Object, "metadata", "name")
		if source.Type().Kind == r.GetKind() && len(name) > longest && strings.Contains(r.GetName(), name) {
			d, longest = source, len(name)
		}
	}
	if !slices.Contains(t.buildMetadata, types.OriginAnnotations) {
		if err := r.SetOrigin(nil); err != nil {
			return d, err
		}
	}
	data, err := r.MarshalJSON()
	if err != nil {
		return d, err
	}
	d.Built = true
	d.Object, err = jsonx.DecodeObject(data)
	return d, err
}
