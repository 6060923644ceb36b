package serviceaccount

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/access/authn"
	"github.com/coracle-k8s/coracle/internal/base/accountuser"
	"github.com/coracle-k8s/coracle/internal/base/audience"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// leeway allows for clocks that differ. A token also outlasts the deletionTimestamp of its objects by as much.
const leeway = time.Minute

// invalidSinceLabel ends the token of the Secret that has it.
const invalidSinceLabel = "kubernetes.io/legacy-token-invalid-since"

var errInvalidated = errors.New("service account token has been invalidated")

// A credential is a token whose signature is good. Only that is remembered:
// its times and its objects are checked at every request, so a revocation is in force at once.
type credential struct {
	ring    *keyring // that verified it
	claims  jwt.Claims
	user    auth.User
	objects []object    // that must still exist
	secret  storage.Key // that must still hold the token, if it has a name
}

type object struct {
	key storage.Key
	uid string
}

// Authenticate implements [auth.Authenticator].
func (t *Tokens) Authenticate(r *http.Request) (*auth.User, error) {
	token, ctx := auth.BearerToken(r), r.Context()
	if strings.Count(token, ".") != 2 {
		return nil, nil
	}
	c, err := t.credential(ctx, token)
	if c == nil {
		return nil, err
	}
	now := t.now()
	switch {
	case c.claims.Expiry != nil && now.After(c.claims.Expiry.Time().Add(leeway)):
		return nil, errors.New("service account token has expired")
	case c.claims.NotBefore != nil && now.Before(c.claims.NotBefore.Time().Add(-leeway)):
		return nil, errors.New("service account token is not valid yet")
	}
	if err := t.checkAudience(ctx, c.claims.Audience); err != nil {
		return nil, err
	}
	unchecked := t.SkipLookup && c.secret.Name != ""
	if !unchecked && !c.isValid(t.store.Snapshot(), token, now) {
		latest, err := t.store.Sync(ctx)
		if err != nil {
			return nil, err
		}
		if !c.isValid(latest, token, now) {
			if holds(latest.Get(c.secret), token) { // Noting the attempt keeps kube-controller-manager from deleting the Secret.
				t.tracker.noteUse(ctx, c.secret)
			}
			return nil, errInvalidated
		}
	}
	if c.secret.Name != "" && !t.SkipLookup {
		t.tracker.noteUse(ctx, c.secret)
	}
	return &c.user, nil
}

func (t *Tokens) checkAudience(ctx context.Context, have []string) error {
	if len(have) == 0 {
		have = t.Audiences
	}
	query := audience.From(ctx)
	if query == nil {
		query = &audience.Query{Wanted: t.Audiences}
	}
	if query.Granted = audience.Common(query.Wanted, have); len(query.Granted) == 0 {
		return fmt.Errorf("token audiences %q is invalid for the target audiences %q", have, query.Wanted)
	}
	return nil
}

// credential returns nil and no error for a token of another issuer.
func (t *Tokens) credential(ctx context.Context, token string) (*credential, error) {
	digest := sha256.Sum256([]byte(token))
	if c, ok := t.verified.Get(digest); ok && c.ring == t.currentKeys() {
		return c, nil
	}
	if issuer := unverifiedIssuer(token); issuer != secretIssuer && !slices.Contains(t.Issuers, issuer) {
		return nil, nil
	}
	ring, err := t.keys(ctx)
	if err != nil {
		return nil, err
	}
	verified, err := ring.verify(token)
	if err != nil && ring.stored != nil { // another replica may have seen a restore first
		t.store.CatchUp(ctx)
		if ring, err = t.keys(ctx); err == nil {
			verified, err = ring.verify(token)
		}
	}
	if err != nil {
		return nil, err
	}
	c, err := newCredential(verified)
	if err == nil {
		c.ring = ring
		t.verified.AddFor(digest, c, time.Hour)
	}
	return c, err
}

func unverifiedIssuer(token string) string {
	payload, _ := base64.RawURLEncoding.DecodeString(strings.Split(token, ".")[1])
	var c struct {
		Issuer string `json:"iss"`
	}
	_ = json.Unmarshal(payload, &c) // then it has no issuer
	return c.Issuer
}

func (ring *keyring) verify(token string) (*claims, error) {
	parsed, err := jwt.ParseSigned(token, []jose.SignatureAlgorithm{jose.RS256, jose.ES256, jose.ES384, jose.ES512})
	if err != nil {
		return nil, errors.New("service account token is not signed with RSA or ECDSA")
	}
	for _, key := range ring.public {
		if c := new(claims); parsed.Claims(key.Key, c) == nil {
			return c, nil
		}
	}
	return nil, errors.New("service account token is not signed by a key of this server")
}

func newCredential(from *claims) (*credential, error) {
	c, b := &credential{claims: from.Claims}, from.Bound
	if from.Issuer == secretIssuer && from.SecretName != "" {
		b = &boundClaims{Namespace: from.Namespace, Account: reference{from.AccountName, from.AccountUID}}
		c.secret = storage.Key{Resource: "secrets", Namespace: from.Namespace, Name: from.SecretName}
	} else if b == nil || from.Expiry == nil {
		return nil, errors.New("service account token lacks its account or its expiry")
	}
	c.user = auth.User{Name: accountuser.Name(b.Namespace, b.Account.Name), UID: b.Account.UID, Groups: authn.ServiceAccountGroups(b.Namespace)}
	need := func(resource, namespace string, ref *reference) {
		if ref != nil {
			c.objects = append(c.objects, object{storage.Key{Resource: resource, Namespace: namespace, Name: ref.Name}, ref.UID})
		}
	}
	need("serviceaccounts", b.Namespace, &b.Account)
	need("secrets", b.Namespace, b.Secret)
	need("pods", b.Namespace, b.Pod)
	if b.Pod == nil { // a pod's token only mentions its node
		need("nodes", "", b.Node)
	}
	c.user.Extra = extra(from.ID, b)
	return c, nil
}

func extra(id string, b *boundClaims) map[string][]string {
	values := map[string][]string{}
	if id != "" {
		values[authn.CredentialID] = []string{"JTI=" + id}
	}
	for prefix, ref := range map[string]*reference{"authentication.kubernetes.io/pod-": b.Pod, "authentication.kubernetes.io/node-": b.Node} {
		if ref != nil {
			values[prefix+"name"] = []string{ref.Name}
			if ref.UID != "" {
				values[prefix+"uid"] = []string{ref.UID}
			}
		}
	}
	if len(values) == 0 {
		return nil
	}
	return values
}

// isValid reports whether the objects that the token depends on are still there.
func (c *credential) isValid(s *store.Snapshot, token string, now time.Time) bool {
	for _, o := range c.objects {
		entry := s.Get(o.key)
		if entry == nil || entry.UID() != o.uid {
			return false
		}
		if entry.Terminating() {
			deleted, err := time.Parse(time.RFC3339, jsonx.String(decode(entry), "metadata", "deletionTimestamp"))
			if err != nil || now.Sub(deleted) > leeway {
				return false
			}
		}
	}
	if c.secret.Name == "" {
		return true
	}
	entry := s.Get(c.secret)
	return holds(entry, token) && entry.Labels().Get(invalidSinceLabel) == ""
}

// holds reports whether a Secret, which may be nil, has a token and is not being deleted.
func holds(secret *store.Entry, token string) bool {
	return secret != nil && !secret.Terminating() && subtle.ConstantTimeCompare(storedToken(secret), []byte(token)) == 1
}

type tokenMemo struct{}

func storedToken(secret *store.Entry) []byte {
	token, _ := store.Memo(secret, tokenMemo{}, func() ([]byte, error) {
		return base64.StdEncoding.DecodeString(jsonx.String(decode(secret), "data", "token"))
	})
	return token
}

// decode returns nil for an entry that cannot be read, which then has none of the fields asked of it.
func decode(e *store.Entry) map[string]any {
	object, _ := jsonx.DecodeObject(e.Data)
	return object
}
