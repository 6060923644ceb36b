package main

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

func TestServeBuildsKustomizations(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	writeFile(t, filepath.Join(folder, "kustomization.yaml"), "resources: [listed.yaml, issuer.yaml]\nnamePrefix: shop-")
	writeFile(t, filepath.Join(folder, "listed.yaml"), "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}")
	writeFile(t, filepath.Join(folder, "unlisted.yaml"), "{apiVersion: v1, kind: ConfigMap, metadata: {name: b}}")
	writeFile(t, filepath.Join(folder, "issuer.yaml"), "{apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: a}}")
	_, c := startServing(t, t.TempDir(), "--in-memory", "-f", folder)
	c.expect(200, "GET", configMaps+"/shop-a", "")
	c.expect(404, "GET", configMaps+"/b", "")
}

func TestServeWatchesManifestsAndReadsStandardInput(t *testing.T) {
	t.Parallel()
	configMap := func(name, value string) string {
		return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: {k: " + value + "}}"
	}
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "a.yaml"), configMap("a", "one"))
	c := servertest.Start(t, apiserver.Config{})
	f := &serveFlags{manifests: []string{"-", dir}, watch: true}
	stop := must(f.applyManifests(t.Context(), c.Server, slog.New(slog.DiscardHandler), strings.NewReader(configMap("piped", "x"))))
	defer stop()
	c.Want(200, "GET", configMaps+"/piped", "")
	await := func(name, value string) {
		t.Helper()
		for end := time.Now().Add(time.Minute); !strings.Contains(c.Do("GET", configMaps+"/"+name, "").Text, `"k":"`+value); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(end) {
				t.Fatalf("%s never got the value %s", name, value)
			}
		}
	}

	writeFile(t, filepath.Join(dir, "a.yaml"), "{half")
	writeFile(t, filepath.Join(dir, ".saved"), configMap("a", "two"))
	if err := errors.Join(os.Rename(filepath.Join(dir, ".saved"), filepath.Join(dir, "a.yaml")), os.Mkdir(filepath.Join(dir, "new"), 0o700)); err != nil {
		t.Fatal(err)
	}
	await("a", "two")
	writeFile(t, filepath.Join(dir, "new", "b.yaml"), configMap("b", "three"))
	await("b", "three")
}
