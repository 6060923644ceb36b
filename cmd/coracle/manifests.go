package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/kustomize"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
)

// applyManifests applies the paths of -f, all or nothing. With --watch it goes on doing so until stop is called.
func (f *serveFlags) applyManifests(ctx context.Context, server *apiserver.Server, log *slog.Logger, stdin io.Reader) (stop func(), err error) {
	a := &applier{server: server, log: log, paths: f.manifests, unwatchable: map[string]bool{}}
	if slices.Contains(a.paths, "-") {
		if a.stdin, err = io.ReadAll(stdin); err != nil {
			return nil, fmt.Errorf("reading standard input: %w", err)
		}
	}
	if _, err := a.apply(ctx); err != nil {
		return nil, err
	}
	if !f.watch {
		return func() {}, nil
	}
	return a.watch(ctx)
}

// An applier applies the same paths any number of times.
type applier struct {
	server *apiserver.Server
	log    *slog.Logger
	paths  []string
	stdin  []byte
	// sources are the files and folders that were last read, and applied is the hash of the objects that were last applied.
	sources []string
	applied [sha256.Size]byte
	// unwatchable are the folders about which a warning has been logged.
	unwatchable map[string]bool
}

// apply reads the paths, applies their objects unless those are unchanged, and names what it leaves out.
func (a *applier) apply(ctx context.Context) (changed bool, err error) {
	batch, err := kustomize.Read(bytes.NewReader(a.stdin), a.paths...)
	a.sources = batch.Sources
	if err != nil {
		return false, err
	}
	if len(batch.Documents) == 0 {
		return false, fmt.Errorf("there is no object to apply in %s", strings.Join(a.paths, ", "))
	}
	var text []byte
	for _, d := range batch.Documents {
		text = jsonx.Append(text, d.Object)
	}
	hash := sha256.Sum256(text)
	if hash == a.applied {
		return false, nil
	}
	if err := a.server.Apply(ctx, batch); err != nil {
		return false, err
	}
	a.applied = hash
	for _, what := range batch.LeftOut {
		a.log.Warn("a manifest was left out", "cause", what)
	}
	return true, nil
}

// readManifests reads a command's arguments, among which "-" stands for stdin, and names what it leaves out.
func readManifests(stdin io.Reader, stderr io.Writer, paths []string) ([]manifest.Document, error) {
	batch, err := kustomize.Read(stdin, paths...)
	for _, what := range batch.LeftOut {
		_, _ = fmt.Fprintln(stderr, "warning: left out", singleLine(what)) // the result does not depend on it
	}
	return batch.Documents, err
}
