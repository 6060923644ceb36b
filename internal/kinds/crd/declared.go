package crd

import (
	"errors"
	"fmt"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/manifest"
	"github.com/coracle-k8s/coracle/schema"
)

// Declared returns the kind of a definition's manifest as a program's own, which is stored nowhere. It has no Convert.
func Declared(text []byte) (k kind.Kind, err error) {
	documents, err := manifest.Parse("CRD", text)
	if err != nil {
		return k, err
	}
	if len(documents) != 1 || documents[0].Object["apiVersion"] != apiVersion || documents[0].Object["kind"] != kindName {
		return k, fmt.Errorf("the CRD must be one %s of %s", kindName, apiVersion)
	}
	spec := jsonx.Map(documents[0].Object, "spec")
	scope := jsonx.String(spec, "scope")
	if scope != scopeNamespaced && scope != scopeCluster {
		return k, errors.New("the CRD's spec.scope must be Namespaced or Cluster")
	}
	k = namesOf(jsonx.Map(spec, "names")).declare(jsonx.String(spec, "group"), spec)
	var versions []storedVersion
	for _, fields := range jsonx.Maps(spec, "versions") {
		versions = append(versions, storedVersion{fields: fields})
	}
	for _, declared := range versions {
		root, err := schema.FromValue(jsonx.CloneObject(schemaOf(declared.fields)))
		if err != nil {
			return k, fmt.Errorf("the CRD's version %s: %w", declared.fields["name"], err)
		}
		addVersion(&k, declared.fields, func() *schema.Schema { return root }, newestCurrent(versions))
	}
	if k.StorageVersion == "" {
		return k, errors.New("the CRD has no version with storage: true")
	}
	return k, nil
}
