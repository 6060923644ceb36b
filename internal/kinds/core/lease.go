package core

import (
	"context"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

func leases() kind.Kind {
	return kind.Kind{
		Group: "coordination.k8s.io", Name: "Lease", Plural: "leases", Namespaced: true,
		Versions: v1("coordination.k8s.io/v1", "Lease", kind.Version{
			Columns: []kind.Column{textColumn("Holder", "Who holds the lease.", "spec", "holderIdentity"), table.Age()},
		}),
		CreateOnUpdate: true, NoGeneration: true, PlainFinalizers: true,
		Prepare:  prepareLease,
		Validate: validateLease,
	}
}

// prepareLease drops the fields of coordinated leader election, which the reference has switched off.
func prepareLease(_ context.Context, r *kind.Request) error {
	jsonx.Delete(r.Object, "spec", "strategy")
	jsonx.Delete(r.Object, "spec", "preferredHolder")
	return nil
}

func validateLease(_ context.Context, r *kind.Request) field.ErrorList {
	var errs field.ErrorList
	if n, ok := jsonx.Int(r.Object, "spec", "leaseDurationSeconds"); ok && n <= 0 {
		errs = append(errs, field.Invalid(field.NewPath("spec", "leaseDurationSeconds"), n, "must be greater than 0"))
	}
	if n, _ := jsonx.Int(r.Object, "spec", "leaseTransitions"); n < 0 {
		errs = append(errs, field.Invalid(field.NewPath("spec", "leaseTransitions"), n, "must be greater than or equal to 0"))
	}
	return errs
}
