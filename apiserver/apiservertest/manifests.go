package apiservertest

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing/fstest"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
	"github.com/coracle-k8s/coracle/internal/object/patch"
)

// apply says what it has left out, and why.
func (t *tree) apply(server *apiserver.Server) (leftOut []string, err error) {
	documents, leftOut, err := t.documents()
	if err != nil {
		return nil, err
	}
	kustomized := map[string]bool{}
	for _, f := range t.files {
		kustomized[f.path] = f.kustomized
	}
	for _, d := range documents {
		if d.IsWebhooks() && kustomized[d.File] && !t.webhooks {
			leftOut = append(leftOut, fmt.Sprintf("%s:%d: no Webhooks option answers for it", d.File, d.Line))
			continue
		}
		err := applyOne(server, d)
		if meta.IsNoMatchError(err) && kustomized[d.File] {
			leftOut = append(leftOut, fmt.Sprintf("%s:%d: the kind %s is not served", d.File, d.Line, d.Type().Kind))
		} else if err != nil {
			return nil, err
		}
	}
	return leftOut, nil
}

// documents returns the tree's objects, and the namespaces that they need, in the order in which to apply them.
func (t *tree) documents() (documents []manifest.Document, leftOut []string, err error) {
	var patches []manifest.Document
	for _, f := range t.files {
		parsed, err := manifest.Parse(f.path, f.data)
		switch {
		case f.patch: // one that is a list of operations does not parse, and is about something else
			patches = append(patches, parsed...)
		case err != nil && f.kustomized && !f.listed: // such as the data of a generated ConfigMap
			leftOut = append(leftOut, err.Error())
		case err != nil:
			return nil, nil, err
		default:
			documents = append(documents, parsed...)
		}
	}
	var namespaces []manifest.Document
	named := map[string]bool{"": true}
	for i, d := range documents {
		if name := jsonx.String(d.Object, "metadata", "namespace"); !named[name] {
			named[name] = true
			namespace := map[string]any{"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": name}}
			namespaces = append(namespaces, manifest.Document{File: d.File, Line: d.Line, Object: namespace})
		}
		if t.webhooks && d.Type().Kind == "CustomResourceDefinition" {
			if documents[i].Object, err = patched(d, patches); err != nil {
				return nil, nil, err
			}
		}
	}
	documents = append(namespaces, documents...)
	manifest.SortForApply(documents)
	return documents, leftOut, nil
}

func patched(d manifest.Document, patches []manifest.Document) (map[string]any, error) {
	for _, p := range patches {
		if p.Type() != d.Type() || jsonx.String(p.Object, "metadata", "name") != jsonx.String(d.Object, "metadata", "name") {
			continue
		}
		var result any
		merge, err := patch.Parse(types.MergePatchType, jsonx.Append(nil, p.Object))
		if err == nil {
			result, err = merge.Apply(d.Object, nil)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", p.File, p.Line, err)
		}
		d.Object, _ = result.(map[string]any)
	}
	return d.Object, nil
}

// applyOne gives Apply a file that holds one document, on the line where it was read.
func applyOne(server *apiserver.Server, d manifest.Document) error {
	text := jsonx.Append([]byte(strings.Repeat("\n", max(d.Line-1, 0))), d.Object)
	name := strings.TrimLeft(filepath.Base(d.File), ".")
	if filepath.Ext(name) != ".yaml" && filepath.Ext(name) != ".json" && filepath.Ext(name) != ".yml" {
		name += ".json"
	}
	if err := server.Apply(context.Background(), fstest.MapFS{name: {Data: text}}); err != nil {
		return fmt.Errorf("in %s: %w", filepath.Dir(d.File), err)
	}
	return nil
}
