package main

import (
	"path/filepath"
	"testing"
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
