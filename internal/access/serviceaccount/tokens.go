// Package serviceaccount issues the tokens of service accounts, and authenticates them.
package serviceaccount

import (
	"context"
	"crypto"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/coracle-k8s/coracle/internal/base/lru"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
)

const (
	defaultIssuer = "https://kubernetes.default.svc"
	// secretIssuer is that of the tokens in Secrets, which do not expire.
	secretIssuer = "kubernetes/serviceaccount"

	verifiedTokens = 4096 // that are remembered
)

// Config has the fields of apiserver.ServiceAccounts, which describes them.
type Config struct {
	Issuers       []string
	Audiences     []string
	SigningKey    crypto.Signer
	Keys          []crypto.PublicKey
	MaxExpiration time.Duration
	SkipLookup    bool
	KeysURL       string
	RootCA        []byte

	DisableExtension bool
}

// Tokens are those of one server.
type Tokens struct {
	Config
	store    *store.Store
	client   *engine.Client
	now      func() time.Time
	tracker  *tracker
	ring     atomic.Pointer[keyring]
	verified *lru.Cache[[sha256.Size]byte, *credential] // by their tokens' digests
}

// New checks the configuration and fills in its defaults. It generates no key.
func New(c Config, e *engine.Engine) (*Tokens, error) {
	if len(c.Issuers) == 0 {
		c.Issuers = []string{defaultIssuer}
	}
	if len(c.Audiences) == 0 {
		c.Audiences = c.Issuers
	}
	if slices.Contains(c.Issuers, "") || slices.Contains(c.Issuers, secretIssuer) {
		return nil, fmt.Errorf("a service account issuer must not be empty or %q", secretIssuer)
	}
	if c.MaxExpiration != 0 && c.MaxExpiration < time.Hour {
		return nil, errors.New("the longest life of a service account token must be an hour or more")
	}
	keys := c.Keys
	if c.SigningKey != nil {
		keys = append(slices.Clip(keys), c.SigningKey.Public())
	}
	for _, key := range keys {
		if _, err := algorithmOf(key); err != nil {
			return nil, err
		}
	}
	return &Tokens{
		Config: c, store: e.Store, now: e.Source.Now, client: e.As("signing key", engine.Validated),
		tracker:  &tracker{Env: control.NewEnv(e, "token tracking", engine.Validated)},
		verified: lru.New[[sha256.Size]byte, *credential](verifiedTokens),
	}, nil
}

// claims are those of either form of token.
type claims struct {
	jwt.Claims
	Bound *boundClaims `json:"kubernetes.io,omitempty"`

	Namespace   string `json:"kubernetes.io/serviceaccount/namespace,omitempty"`
	SecretName  string `json:"kubernetes.io/serviceaccount/secret.name,omitempty"`
	AccountName string `json:"kubernetes.io/serviceaccount/service-account.name,omitempty"`
	AccountUID  string `json:"kubernetes.io/serviceaccount/service-account.uid,omitempty"`
}

type boundClaims struct {
	Namespace string     `json:"namespace"`
	Node      *reference `json:"node,omitempty"`
	Pod       *reference `json:"pod,omitempty"`
	Secret    *reference `json:"secret,omitempty"`
	Account   reference  `json:"serviceaccount"`
	// WarnAfter is when an extended token was meant to end.
	WarnAfter *jwt.NumericDate `json:"warnafter,omitempty"`
}

type reference struct {
	Name string `json:"name"`
	UID  string `json:"uid,omitempty"`
}

func (t *Tokens) sign(ctx context.Context, c *claims) (string, error) {
	ring, err := t.keys(ctx)
	if err != nil {
		return "", err
	}
	builder := jwt.Signed(ring.signer).Claims(c)
	if len(c.Audience) > 0 {
		// A list even of one, as the reference writes it and as some verifiers expect.
		builder = builder.Claims(map[string]any{"aud": []string(c.Audience)})
	}
	return builder.Serialize()
}
