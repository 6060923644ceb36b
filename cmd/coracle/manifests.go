package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/kustomize"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
)

// applyManifests applies the paths of -f, all or nothing, and names what it leaves out.
func applyManifests(ctx context.Context, server *apiserver.Server, log *slog.Logger, paths []string) error {
	batch, err := kustomize.Read(nil, paths...)
	if err != nil {
		return err
	}
	if len(batch.Documents) == 0 {
		return fmt.Errorf("there is no object to apply in %s", strings.Join(paths, ", "))
	}
	if err := server.Apply(ctx, batch); err != nil {
		return err
	}
	for _, what := range batch.LeftOut {
		log.Warn("a manifest was left out", "cause", what)
	}
	return nil
}

// readManifests reads a command's arguments, among which "-" stands for stdin, and names what it leaves out.
func readManifests(stdin io.Reader, stderr io.Writer, paths []string) ([]manifest.Document, error) {
	batch, err := kustomize.Read(stdin, paths...)
	for _, what := range batch.LeftOut {
		_, _ = fmt.Fprintln(stderr, "warning: left out", singleLine(what)) // the result does not depend on it
	}
	return batch.Documents, err
}
