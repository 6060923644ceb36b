package authn

import (
	"crypto/subtle"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/bootstraptoken"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const bootstrappers = "system:bootstrappers"

// BootstrapTokens authenticates tokens such as abcdef.0123456789abcdef by the Secrets in kube-system.
func BootstrapTokens(s *store.Store, now func() time.Time) auth.Authenticator {
	return auth.AuthenticatorFunc(func(r *http.Request) (*auth.User, error) {
		id, secret, _ := strings.Cut(auth.BearerToken(r), ".")
		if len(id) != 6 || len(secret) != 16 || strings.Trim(id+secret, bootstraptoken.Alphabet) != "" {
			return nil, nil
		}
		entry, err := s.Lookup(r.Context(), storage.Key{Resource: "secrets", Namespace: bootstraptoken.Namespace, Name: bootstraptoken.Prefix + id})
		if entry == nil || entry.Terminating() {
			return nil, err
		}
		token, ok := bootstraptoken.In(entry.Data)
		if !ok || !token.Usable(entry.Key.Name, "authentication", now()) ||
			subtle.ConstantTimeCompare([]byte(token.Value("token-secret")), []byte(secret)) != 1 {
			return nil, nil
		}
		return bootstrapUser(token, id), nil
	})
}

// bootstrapUser returns nil if the token names a group that it may not have.
func bootstrapUser(token bootstraptoken.Token, id string) *auth.User {
	groups := []string{bootstrappers}
	if extra := token.Value("auth-extra-groups"); extra != "" {
		for group := range strings.SplitSeq(extra, ",") {
			rest, ok := strings.CutPrefix(group, bootstrappers+":")
			if !ok || rest == "" || len(rest) > 256 || strings.Trim(rest, bootstraptoken.Alphabet+":-") != "" || strings.TrimRight(rest, ":-") != rest {
				return nil
			}
			groups = append(groups, group)
		}
	}
	slices.Sort(groups)
	return &auth.User{Name: "system:bootstrap:" + id, Groups: slices.Compact(groups)}
}
