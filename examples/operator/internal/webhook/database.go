// Package webhook defaults and validates Databases.
package webhook

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/resource"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	v1 "github.com/coracle-k8s/coracle/examples/operator/api/v1"
)

// Setup adds the webhooks to a manager.
func Setup(mgr ctrl.Manager) error {
	return ctrl.NewWebhookManagedBy(mgr, &v1.Database{}).WithDefaulter(databases{}).WithValidator(databases{}).Complete()
}

type databases struct{}

func (databases) Default(_ context.Context, db *v1.Database) error {
	if db.Spec.Storage.IsZero() {
		db.Spec.Storage = resource.MustParse("1Gi")
	}
	return nil
}

func (databases) ValidateCreate(_ context.Context, db *v1.Database) (admission.Warnings, error) {
	if db.Spec.Storage.Sign() < 0 {
		return nil, fmt.Errorf("the storage %s is negative", &db.Spec.Storage)
	}
	return nil, nil
}

func (databases) ValidateUpdate(_ context.Context, old, db *v1.Database) (admission.Warnings, error) {
	switch {
	case db.Spec.Version < old.Spec.Version:
		return nil, fmt.Errorf("version %d cannot read the data of version %d", db.Spec.Version, old.Spec.Version)
	case db.Spec.Storage.Cmp(old.Spec.Storage) < 0:
		return nil, fmt.Errorf("a volume cannot shrink from %s to %s", &old.Spec.Storage, &db.Spec.Storage)
	}
	return nil, nil
}

func (databases) ValidateDelete(context.Context, *v1.Database) (admission.Warnings, error) {
	return nil, nil
}
