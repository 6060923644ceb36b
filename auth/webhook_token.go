package auth

import (
	"errors"
	"net/http"
	"strings"

	"github.com/coracle-k8s/coracle/internal/base/audience"
	"github.com/coracle-k8s/coracle/internal/base/review"
)

// Authenticator returns an authenticator that sends bearer tokens to the service in TokenReviews.
func (w Webhook) Authenticator() Authenticator {
	return tokenWebhook{review.New(w.service("authentication.k8s.io", "TokenReview"), func(s *tokenStatus) bool { return s.Authenticated })}
}

type tokenWebhook struct{ *review.Reviewer[tokenStatus] }

type tokenSpec struct {
	Token     string   `json:"token"`
	Audiences []string `json:"audiences,omitempty"`
}

type tokenStatus struct {
	Authenticated bool `json:"authenticated"`
	User          struct {
		Name   string              `json:"username"`
		UID    string              `json:"uid"`
		Groups []string            `json:"groups"`
		Extra  map[string][]string `json:"extra"`
	} `json:"user"`
	Audiences []string `json:"audiences"`
	Error     string   `json:"error"`
}

func (w tokenWebhook) Authenticate(r *http.Request) (*User, error) {
	spec := tokenSpec{Token: BearerToken(r)}
	if spec.Token == "" {
		return nil, nil
	}
	query := audience.From(r.Context())
	if query != nil {
		spec.Audiences = query.Wanted
	}
	status, err := w.Review(r.Context(), spec)
	switch {
	case err != nil:
		return nil, err
	case !status.Authenticated && status.Error != "":
		return nil, errors.New(strings.ReplaceAll(status.Error, spec.Token, "[token]"))
	case !status.Authenticated:
		return nil, nil
	case status.User.Name == "":
		return nil, errors.New("the TokenReview webhook named no user")
	}
	if len(spec.Audiences) > 0 && len(status.Audiences) > 0 {
		if query.Granted = audience.Common(spec.Audiences, status.Audiences); len(query.Granted) == 0 {
			return nil, nil
		}
	}
	return (*User)(&status.User), nil
}
