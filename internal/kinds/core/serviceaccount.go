package core

import (
	"context"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func serviceAccounts() kind.Kind {
	secrets := kind.Column{Name: "Secrets", Description: "The number of secrets that pods may mount.", Value: func(o kind.Object) any {
		return int64(len(jsonx.List(o, "secrets")))
	}}
	return kind.Kind{
		Name: "ServiceAccount", Plural: "serviceaccounts", ShortNames: []string{"sa"}, Namespaced: true,
		Versions:            v1("v1", "ServiceAccount", kind.Version{Columns: []kind.Column{secrets, table.Age()}}),
		UnconditionalUpdate: true, NoGeneration: true, ReturnDeleted: true,
		Prepare:  prepareServiceAccount,
		Validate: repeatMetadataErrors,
	}
}

func prepareServiceAccount(_ context.Context, r *kind.Request) error {
	for _, reference := range jsonx.Maps(r.Object, "secrets") {
		for key := range reference {
			if key != "name" {
				delete(reference, key)
			}
		}
	}
	const enforce = "kubernetes.io/enforce-mountable-secrets"
	if jsonx.Get(r.Object, "metadata", "annotations", enforce) != nil && jsonx.Get(r.OldObject, "metadata", "annotations", enforce) == nil {
		r.Warnings = append(r.Warnings,
			"metadata.annotations["+enforce+"]: deprecated in v1.32+; prefer separate namespaces to isolate access to mounted secrets")
	}
	return nil
}
