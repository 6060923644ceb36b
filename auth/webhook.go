package auth

import (
	"cmp"
	"net/http"
	"time"

	"github.com/coracle-k8s/coracle/internal/base/review"
)

// A Webhook is a remote service that answers TokenReviews or SubjectAccessReviews.
// A failed call lets no one in, and is not remembered. Equal reviews at one time share a call.
type Webhook struct {
	// URL is where reviews are posted.
	URL string
	// Client holds the trust in the service and the credentials for it. Nil means
	// http.DefaultClient. A call ends after ten seconds, and follows no redirect.
	Client *http.Client
	// Version is that of the reviews: "v1" (if empty) or "v1beta1".
	Version string
	// AllowedTTL and RefusedTTL say how long an answer is remembered. Zero means not at all.
	AllowedTTL, RefusedTTL time.Duration
}

func (w Webhook) service(group, kind string) review.Service {
	return review.Service{
		URL: w.URL, Client: w.Client, AllowedTTL: w.AllowedTTL, RefusedTTL: w.RefusedTTL,
		APIVersion: group + "/" + cmp.Or(w.Version, "v1"), Kind: kind,
	}
}
