// Package oidc authenticates the ID tokens of an OpenID Connect provider.
//
// It is apart from package auth so that a server without it does not link go-oidc.
package oidc

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/lru"
)

const (
	timeout = 10 * time.Second
	// A provider that could not be reached is left alone for retryAfter.
	retryAfter = time.Second
	// The users of the latest tokens are remembered for rememberFor, or until their tokens expire.
	rememberFor, remembered = 10 * time.Second, 4096
)

// Config names a provider, and says how its claims become a user. IssuerURL and ClientID are required.
type Config struct {
	// IssuerURL is the provider's, which its tokens have as their issuer. It must be HTTPS.
	IssuerURL string
	// ClientID must be among a token's audiences.
	ClientID string
	// Client reaches the provider. Nil means http.DefaultClient.
	Client *http.Client
	// SigningAlgorithms are those that a token may be signed with. Empty means RS256.
	SigningAlgorithms []string

	// UsernameClaim holds the user's name. Empty means "sub".
	UsernameClaim string
	// UsernamePrefix goes before the name, and "-" means none. Empty means
	// the IssuerURL and "#", or none if the claim is "email".
	UsernamePrefix string
	// GroupsClaim holds the user's groups, as a string or a list. Empty means that users have none.
	GroupsClaim string
	// GroupsPrefix goes before each group. Without one, the provider can make a user one of system:masters.
	GroupsPrefix string
	// RequiredClaims must be in a token, with these values.
	RequiredClaims map[string]string
}

// New returns an authenticator of the provider's tokens. It first contacts the provider when
// a token of that issuer comes, so a server starts while its provider is down.
func New(c Config) (auth.Authenticator, error) {
	if u, err := url.Parse(c.IssuerURL); err != nil || u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("oidc: the issuer must be an https URL without a user, a query or a fragment")
	}
	if c.ClientID == "" {
		return nil, errors.New("oidc: the client ID is empty")
	}
	supported := []string{oidc.RS256, oidc.RS384, oidc.RS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.PS256, oidc.PS384, oidc.PS512}
	for _, name := range c.SigningAlgorithms {
		if !slices.Contains(supported, name) {
			return nil, fmt.Errorf("oidc: the signing algorithm %q is not one of %s", name, strings.Join(supported, ", "))
		}
	}
	if len(c.SigningAlgorithms) == 0 {
		c.SigningAlgorithms = []string{oidc.RS256}
	}
	c.UsernameClaim = cmp.Or(c.UsernameClaim, "sub")
	if c.UsernamePrefix == "-" {
		c.UsernamePrefix = ""
	} else if c.UsernamePrefix == "" && c.UsernameClaim != "email" {
		c.UsernamePrefix = c.IssuerURL + "#"
	}
	client := *cmp.Or(c.Client, http.DefaultClient)
	client.Timeout = cmp.Or(client.Timeout, timeout)
	c.Client = &client
	return &authenticator{Config: c, users: lru.New[[sha256.Size]byte, *auth.User](remembered)}, nil
}

type authenticator struct {
	Config
	users *lru.Cache[[sha256.Size]byte, *auth.User] // by their tokens' digests

	mu       sync.Mutex // guards the rest, and is not held while the provider is asked
	verifier *oidc.IDTokenVerifier
	failure  error
	failedAt time.Time
}

func (a *authenticator) Authenticate(r *http.Request) (*auth.User, error) {
	raw := auth.BearerToken(r)
	if strings.Count(raw, ".") != 2 {
		return nil, nil
	}
	digest := sha256.Sum256([]byte(raw))
	if u, ok := a.users.Get(digest); ok {
		return u, nil
	}
	if unverifiedIssuer(raw) != a.IssuerURL {
		return nil, nil
	}
	verifier, err := a.discover(r.Context())
	if err != nil {
		return nil, fmt.Errorf("oidc: discovering the provider: %w", err)
	}
	token, err := verifier.Verify(r.Context(), raw)
	if err != nil {
		return nil, fmt.Errorf("oidc: verify token: %w", err)
	}
	u, err := a.user(token)
	if err != nil {
		return nil, fmt.Errorf("oidc: %w", err)
	}
	a.users.AddFor(digest, u, min(rememberFor, time.Until(token.Expiry)))
	return u, nil
}

func unverifiedIssuer(token string) string {
	payload, _ := base64.RawURLEncoding.DecodeString(strings.Split(token, ".")[1])
	var claims struct {
		Issuer string `json:"iss"`
	}
	_ = json.Unmarshal(payload, &claims) // a malformed token has no issuer
	return claims.Issuer
}

func (a *authenticator) discover(ctx context.Context) (*oidc.IDTokenVerifier, error) {
	a.mu.Lock()
	verifier, failure, failedAt := a.verifier, a.failure, a.failedAt
	a.mu.Unlock()
	if verifier != nil || time.Since(failedAt) < retryAfter {
		return verifier, failure
	}
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, a.Client), a.IssuerURL)

	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case a.verifier != nil: // another request was quicker
	case err == nil:
		keys := oidc.ClientContext(context.Background(), keyClient(*a.Client))
		a.verifier, a.failure = provider.VerifierContext(keys, &oidc.Config{ClientID: a.ClientID, SupportedSigningAlgs: a.SigningAlgorithms}), nil
	default:
		if ctx.Err() == nil { // a client that hangs up must not shut out the others
			a.failure, a.failedAt = err, time.Now()
		}
		return nil, err
	}
	return a.verifier, nil
}

// CloseIdleConnections is called when the server closes.
func (a *authenticator) CloseIdleConnections() { a.Client.CloseIdleConnections() }
