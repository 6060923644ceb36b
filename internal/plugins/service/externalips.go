// Package service holds the admission plugin about Services.
package service

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
)

// DenyExternalIPs returns the plugin that lets a Service keep or drop its external IPs, and gain none.
func DenyExternalIPs() admit.Plugin {
	check := func(_ context.Context, r *admit.Request) error {
		had := sets.New(jsonx.Strings(r.OldObject, "spec", "externalIPs")...)
		if r.Subresource == "" && !had.HasAll(jsonx.Strings(r.Object, "spec", "externalIPs")...) {
			return errors.New("Use of external IPs is denied by admission control") //nolint:staticcheck // the reference's words
		}
		return nil
	}
	return admit.Plugin{Name: "DenyServiceExternalIPs", Resources: []string{"services"}, Validate: check}
}
