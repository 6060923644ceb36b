package core

import (
	"maps"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func serviceAccounts() kind.Kind {
	secrets := table.About("The number of secrets that pods may mount.", table.As("string", table.Size("Secrets", "secrets")))
	secrets.Releases = release.Until(34)
	return declare.Kind(kind.Kind{
		Name: "ServiceAccount", Plural: "serviceaccounts", ShortNames: []string{"sa"}, Namespaced: true,
		UnconditionalUpdate: true, NoGeneration: true, ReturnDeleted: true,
	}, kind.Version{
		Columns: []kind.Column{secrets, table.Age()},
	}, declare.Rules{
		Prepare: func(o, _ kind.Object) {
			for _, reference := range jsonx.Maps(o, "secrets") {
				maps.DeleteFunc(reference, func(key string, _ any) bool { return key != "name" })
			}
		},
		Warn: func(o, old rule.Value) {
			const key = "kubernetes.io/enforce-mountable-secrets"
			if annotations := o.At("metadata", "annotations"); annotations.Has(key) && !old.At("metadata", "annotations").Has(key) {
				annotations.Entry(key).Warn("deprecated in v1.32+; prefer separate namespaces to isolate access to mounted secrets")
			}
		},
		Repeats: declare.Repeats{Metadata: 1},
	})
}
