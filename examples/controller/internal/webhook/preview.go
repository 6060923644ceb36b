// Package webhook defaults and validates Previews.
package webhook

import (
	"context"
	"fmt"
	"path"
	"strings"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	v1 "github.com/coracle-k8s/coracle/examples/controller/api/v1"
)

// Setup adds the webhooks to a manager.
func Setup(mgr ctrl.Manager) error {
	return ctrl.NewWebhookManagedBy(mgr, &v1.Preview{}).WithDefaulter(previews{}).WithValidator(previews{}).Complete()
}

type previews struct{}

func (previews) Default(_ context.Context, p *v1.Preview) error {
	if p.Spec.Host == "" && p.Name != "" {
		p.Spec.Host = p.Name + "." + p.Namespace + ".preview.example"
	}
	return nil
}

func (previews) ValidateCreate(_ context.Context, p *v1.Preview) (admission.Warnings, error) {
	if _, tag, _ := strings.Cut(path.Base(p.Spec.Image), ":"); tag == "" || tag == "latest" {
		return nil, fmt.Errorf("the image %q needs a fixed tag", p.Spec.Image)
	}
	return nil, nil
}

func (w previews) ValidateUpdate(ctx context.Context, _, p *v1.Preview) (admission.Warnings, error) {
	return w.ValidateCreate(ctx, p)
}

func (previews) ValidateDelete(context.Context, *v1.Preview) (admission.Warnings, error) {
	return nil, nil
}
