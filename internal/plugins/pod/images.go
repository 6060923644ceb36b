package pod

import (
	"context"
	"iter"

	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
)

func allContainers(pod object) iter.Seq2[*field.Path, object] {
	return func(yield func(*field.Path, object) bool) {
		for _, list := range []string{"initContainers", "containers", "ephemeralContainers"} {
			for i, c := range jsonx.Maps(pod, "spec", list) {
				if !yield(field.NewPath("spec", list).Index(i), c) {
					return
				}
			}
		}
	}
}

// bringsImages reports whether a request creates a pod, or gives one an image that it did not have.
func bringsImages(r *admit.Request) bool {
	if !writesItself(r) {
		return false
	}
	had := map[string]bool{}
	for _, c := range allContainers(r.OldObject) {
		had[jsonx.String(c, "image")] = true
	}
	for _, c := range allContainers(r.Object) {
		if !had[jsonx.String(c, "image")] {
			return true
		}
	}
	return false
}

func alwaysPull(_ context.Context, r *admit.Request) error {
	if bringsImages(r) {
		for _, c := range allContainers(r.Object) {
			c["imagePullPolicy"] = "Always"
		}
	}
	return nil
}

func checkAlwaysPull(_ context.Context, r *admit.Request) error {
	if !bringsImages(r) {
		return nil
	}
	var errs []error
	for path, c := range allContainers(r.Object) {
		if policy := jsonx.String(c, "imagePullPolicy"); policy != "Always" {
			errs = append(errs, field.NotSupported(path.Child("imagePullPolicy"), policy, []string{"Always"}))
		}
	}
	return utilerrors.NewAggregate(errs)
}
