package apiservertest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/kustomize"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
)

// manifests are what was read from the paths given to Manifests. They never change.
type manifests struct {
	manifest.Batch // in the order in which to apply them, with the namespaces that they need
	digest         [sha256.Size]byte
}

func readManifests(paths []string) (*manifests, error) {
	m := &manifests{}
	for _, path := range paths {
		batch, err := kustomize.Read(nil, path)
		if err != nil {
			return nil, err
		}
		if len(batch.Documents) == 0 {
			return nil, fmt.Errorf("%s has no manifests", path)
		}
		m.Documents, m.LeftOut = append(m.Documents, batch.Documents...), append(m.LeftOut, batch.LeftOut...)
		m.Sources = append(m.Sources, batch.Sources...)
	}
	m.Documents = append(namespacesOf(m.Documents), m.Documents...)
	manifest.SortForApply(m.Documents)
	m.digest = digestOf(m.Sources)
	return m, nil
}

// digestOf hashes the contents of files, and the names in folders. One that cannot be read counts as empty.
func digestOf(paths []string) [sha256.Size]byte {
	hash := sha256.New()
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			entries, _ := os.ReadDir(path)
			data = fmt.Append(nil, entries)
		}
		_, _ = fmt.Fprintln(hash, len(data)) // a hash takes any bytes
		hash.Write(data)
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

func namespacesOf(documents []manifest.Document) (namespaces []manifest.Document) {
	named := map[string]bool{"": true}
	for _, d := range documents {
		if name := jsonx.String(d.Object, "metadata", "namespace"); !named[name] {
			named[name] = true
			namespace := map[string]any{"apiVersion": "v1", "kind": "Namespace", "metadata": map[string]any{"name": name}}
			namespaces = append(namespaces, manifest.Document{File: d.File, Line: d.Line, Object: namespace})
		}
	}
	return namespaces
}

// apply returns what it has left out, and why. It applies one object at a time, so that plugins see each once.
func (m *manifests) apply(server *apiserver.Server, config *apiserver.Config) (leftOut []string, err error) {
	batch := manifest.Batch{LeftOut: slices.Clone(m.LeftOut)}
	for _, d := range m.Documents {
		if isUnanswered(d, config) {
			batch.LeftOut = append(batch.LeftOut, unansweredLine(d))
			continue
		}
		batch.Documents = []manifest.Document{d}
		if err := server.Apply(context.Background(), &batch); err != nil {
			return nil, err
		}
	}
	return batch.LeftOut, nil
}

// isUnanswered reports whether a document is a webhook configuration that must wait for a program to answer it.
func isUnanswered(d manifest.Document, config *apiserver.Config) bool {
	return d.Built && d.IsWebhooks() && !hasServices(config)
}

func unansweredLine(d manifest.Document) string {
	return fmt.Sprintf("%s:%d: no Webhooks option answers for it, and no program", d.File, d.Line)
}

// hasServices reports whether a server has been told how to reach any service.
func hasServices(c *apiserver.Config) bool {
	return len(c.ServiceHandlers) > 0 || len(c.ServiceAddresses) > 0 || c.ResolveService != nil
}
