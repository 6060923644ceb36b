// Package imagepolicy is the admission plugin that asks a remote service about the images of Pods.
package imagepolicy

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/review"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

const auditPrefix = "imagepolicywebhook.image-policy.k8s.io/"

// The spec and the status of an ImageReview.
type (
	spec struct {
		Containers  []container       `json:"containers,omitempty"`
		Annotations map[string]string `json:"annotations,omitempty"`
		Namespace   string            `json:"namespace,omitempty"`
	}
	container struct {
		Image string `json:"image,omitempty"`
	}
	verdict struct {
		Allowed          bool              `json:"allowed"`
		Reason           string            `json:"reason"`
		AuditAnnotations map[string]string `json:"auditAnnotations"`
	}
)

type plugin struct {
	backend      *review.Reviewer[verdict]
	defaultAllow bool
	logger       *slog.Logger
}

// Part brings ImagePolicyWebhook. DefaultAllow admits a Pod when the backend fails.
func Part(env *part.Env, backend review.Service, defaultAllow bool) part.Part {
	backend.APIVersion, backend.Kind = "imagepolicy.k8s.io/v1alpha1", "ImageReview"
	p := plugin{review.New(backend, func(v *verdict) bool { return v.Allowed }), defaultAllow, env.Logger}
	return part.Part{
		Plugins: []admit.Plugin{{Name: "ImagePolicyWebhook", Resources: []string{"pods"}, Validate: p.check}},
		Closers: []func(){p.backend.CloseIdleConnections},
	}
}

func (p plugin) check(ctx context.Context, r *admit.Request) error {
	if r.Object == nil || r.Subresource != "" && r.Subresource != "ephemeralcontainers" {
		return nil
	}
	v, err := p.backend.Review(ctx, specOf(r))
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && p.defaultAllow:
		p.logger.Warn("a Pod is admitted without a review of its images", "namespace", r.Namespace, "name", r.Name, "error", err)
		annotate(r, "failed-open", "true")
		return nil
	case err != nil:
		return errors.New(err.Error()) // without its cause, a call that timed out refuses the Pod as any other failure does
	}
	for key, value := range v.AuditAnnotations {
		annotate(r, key, value)
	}
	switch {
	case v.Allowed:
		return nil
	case v.Reason != "":
		return fmt.Errorf("image policy webhook backend denied one or more images: %s", v.Reason)
	}
	return errors.New("one or more images rejected by webhook backend")
}

func specOf(r *admit.Request) spec {
	s := spec{Namespace: r.Namespace, Annotations: map[string]string{}}
	containers := jsonx.Maps(r.Object, "spec", "ephemeralContainers")
	if r.Subresource == "" {
		containers = slices.Concat(jsonx.Maps(r.Object, "spec", "containers"), jsonx.Maps(r.Object, "spec", "initContainers"))
	}
	for _, c := range containers {
		s.Containers = append(s.Containers, container{jsonx.String(c, "image")})
	}
	annotations := jsonx.Map(r.Object, "metadata", "annotations")
	for key := range annotations {
		if strings.Contains(key, ".image-policy.k8s.io/") {
			s.Annotations[key] = jsonx.String(annotations, key)
		}
	}
	return s
}

// annotate adds to the audit log's event, unless the key is malformed.
func annotate(r *admit.Request, key, value string) {
	if len(rule.Qualified(auditPrefix+key)) > 0 {
		return
	}
	if r.Annotations == nil {
		r.Annotations = map[string]string{}
	}
	r.Annotations[auditPrefix+key] = value
}
