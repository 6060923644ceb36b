package core

import (
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func leases() kind.Kind {
	return declare.Kind(kind.Kind{
		Group: "coordination.k8s.io", Name: "Lease", Plural: "leases", Namespaced: true,
		CreateOnUpdate: true, NoGeneration: true, PlainFinalizers: true,
	}, kind.Version{
		Columns: []kind.Column{table.About("Who holds the lease.", table.Text("Holder", "", "spec", "holderIdentity")), table.Age()},
	}, declare.Rules{
		Gates: declare.Gates{declare.Off("spec.strategy", "spec.preferredHolder")},
		Validate: func(o, _ rule.Value) {
			spec := o.At("spec")
			spec.At("leaseDurationSeconds").AtLeast(1, "must be greater than 0")
			spec.NonNegative("leaseTransitions")
		},
	})
}
