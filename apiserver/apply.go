package apiserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/object/codec"
)

// Apply applies every .yaml, .yml and .json file of a tree, as "kubectl apply
// --server-side --force-conflicts" would: CRDs and namespaces first, webhook
// configurations last. A namespaced object without a namespace goes to "default".
//
// A folder with a kustomization.yaml stands for the resources that it lists. If it does more,
// as with a patch or a namePrefix, that is an error: apply the output of "kustomize build".
//
// If a file cannot be read or an object is refused, the error names the file and the line.
// Several objects are tried on a fork of the server first, so that none is applied if one is
// refused there. Plugins and webhooks see that try as a dry run, and it calls no AfterWrite.
// Only a failure of the storage, or a write by someone else meanwhile, leaves a part applied.
func (s *Server) Apply(ctx context.Context, manifests fs.FS) error {
	documents, err := s.documentsOf(manifests)
	if err == nil {
		err = s.applyDocuments(ctx, documents)
	}
	if err != nil {
		return fmt.Errorf("apiserver: %w", err)
	}
	return nil
}

// ApplyFiles is [Server.Apply] for files and folders of the operating system.
func (s *Server) ApplyFiles(ctx context.Context, paths ...string) error {
	documents, err := manifest.ReadPaths(paths...)
	if err == nil {
		err = s.applyDocuments(ctx, documents)
	}
	if err != nil {
		return fmt.Errorf("apiserver: %w", err)
	}
	return nil
}

// documentsOf reads a tree. The command and apiservertest pass a Batch, which they have read with kustomize.
func (s *Server) documentsOf(manifests fs.FS) ([]manifest.Document, error) {
	if batch, ok := manifests.(*manifest.Batch); ok {
		return batch.Without(s.lacks), nil
	}
	return manifest.ReadFS(manifests)
}

// lacks reports whether a kind is one that a cluster may have and this server does not. A kind that
// is unknown in a served group is not: like a misspelt built-in group, it is a mistake.
func (s *Server) lacks(gvk schema.GroupVersionKind) bool {
	kinds, snapshot := s.engine.Registry, s.store.Snapshot()
	if kinds.FindKind(snapshot, gvk.Group, gvk.Kind) != nil {
		return false
	}
	inGroup := func(k *kind.Kind) bool { return k.Group == gvk.Group }
	return codec.Lookup(gvk.GroupVersion().String(), gvk.Kind) != nil ||
		strings.Contains(gvk.Group, ".") && !kinds.Declares(gvk.Group) && !slices.ContainsFunc(kinds.Catalog(snapshot).Custom, inGroup)
}

func (s *Server) applyDocuments(ctx context.Context, documents []manifest.Document) error {
	if !s.work.begin() {
		return errors.New("the server is closed")
	}
	defer s.work.end()
	manifest.SortForApply(documents)
	if len(documents) > 1 {
		if err := s.rehearse(ctx, documents); err != nil {
			return err
		}
	}
	return s.applyInTurn(ctx, documents)
}

// rehearse applies documents to a copy of the server that nobody can reach.
func (s *Server) rehearse(ctx context.Context, documents []manifest.Document) error {
	config := s.config
	config.Storage, config.Snapshot, config.Access, config.Audit = nil, s.Snapshot(), Access{}, Audit{}
	config.Logger, config.Middleware, config.OnDecision = nil, nil, nil
	config.Kinds = slices.Clone(config.Kinds)
	for i := range config.Kinds {
		config.Kinds[i].AfterWrite = nil // it would act on what is never stored
	}
	fork, err := newServer(config, true)
	if err != nil {
		return err
	}
	return errors.Join(fork.applyInTurn(ctx, documents), fork.Close())
}

func (s *Server) applyInTurn(ctx context.Context, documents []manifest.Document) error {
	for _, d := range documents {
		if err := s.applyObject(ctx, d.Type(), d.Object); err != nil {
			return fmt.Errorf("%s:%d: %w", d.File, d.Line, err)
		}
	}
	return nil
}

// An unknownKindError is one for which meta.IsNoMatchError is true.
type unknownKindError struct{ schema.GroupVersionKind }

func (e unknownKindError) Error() string {
	return fmt.Sprintf("the kind %q of %q is not served: is its CustomResourceDefinition among the manifests?", e.Kind, e.GroupVersion())
}

func (e unknownKindError) Unwrap() error {
	return &meta.NoKindMatchError{GroupKind: e.GroupKind(), SearchedVersions: []string{e.Version}}
}

func (s *Server) applyObject(ctx context.Context, gvk schema.GroupVersionKind, object map[string]any) error {
	snapshot, err := s.store.Sync(ctx)
	if err != nil {
		return err
	}
	resource := s.engine.Registry.FindKind(snapshot, gvk.Group, gvk.Kind)
	if resource == nil || resource.Version(gvk.Version) == nil || resource.Review != nil {
		if gvk.GroupVersion().String() == "apiextensions.k8s.io/v1beta1" {
			return errors.New("apiextensions.k8s.io/v1beta1 is not served: move the definition to v1, or start with --runtime-config=apiextensions.k8s.io/v1beta1=true")
		}
		return unknownKindError{gvk}
	}
	ref := admission.Ref{Group: gvk.Group, Version: gvk.Version, Resource: resource.Plural, Name: jsonx.String(object, "metadata", "name")}
	if ref.Name == "" {
		return fmt.Errorf("the %s has no metadata.name", gvk.Kind)
	}
	if resource.Namespaced {
		ref.Namespace = cmp.Or(jsonx.String(object, "metadata", "namespace"), "default")
	}
	// A manifest may have been saved from a cluster.
	for _, name := range []string{"managedFields", "uid", "resourceVersion", "creationTimestamp"} {
		jsonx.Delete(object, "metadata", name)
	}
	return s.engine.As("apply", engine.Admitted).Apply(ctx, ref, "coracle", object)
}
