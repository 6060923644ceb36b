package authn

import (
	"crypto/subtle"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	bootstrappers = "system:bootstrappers"
	lowerAlnum    = "abcdefghijklmnopqrstuvwxyz0123456789"
)

// BootstrapTokens authenticates tokens such as abcdef.0123456789abcdef by the Secrets in kube-system.
func BootstrapTokens(s *store.Store) auth.Authenticator {
	return auth.AuthenticatorFunc(func(r *http.Request) (*auth.User, error) {
		id, secret, _ := strings.Cut(auth.BearerToken(r), ".")
		if len(id) != 6 || len(secret) != 16 || strings.Trim(id+secret, lowerAlnum) != "" {
			return nil, nil
		}
		entry, err := s.Lookup(r.Context(), storage.Key{Resource: "secrets", Namespace: "kube-system", Name: "bootstrap-token-" + id})
		if entry == nil || entry.Terminating() {
			return nil, err
		}
		object, err := jsonx.DecodeObject(entry.Data)
		if err != nil {
			return nil, err
		}
		return bootstrapUser(object, id, secret), nil
	})
}

func bootstrapUser(object map[string]any, id, secret string) *auth.User {
	value := func(key string) string {
		data, _ := base64.StdEncoding.DecodeString(jsonx.String(object, "data", key)) // checked when it was written
		return string(data)
	}
	if object["type"] != "bootstrap.kubernetes.io/token" || value("token-id") != id || value("usage-bootstrap-authentication") != "true" ||
		subtle.ConstantTimeCompare([]byte(value("token-secret")), []byte(secret)) != 1 {
		return nil
	}
	if text := value("expiration"); text != "" {
		if end, err := time.Parse(time.RFC3339, text); err != nil || time.Now().After(end) {
			return nil
		}
	}
	groups := []string{bootstrappers}
	if extra := value("auth-extra-groups"); extra != "" {
		for group := range strings.SplitSeq(extra, ",") {
			rest, ok := strings.CutPrefix(group, bootstrappers+":")
			if !ok || rest == "" || len(rest) > 256 || strings.Trim(rest, lowerAlnum+":-") != "" || strings.TrimRight(rest, ":-") != rest {
				return nil
			}
			groups = append(groups, group)
		}
	}
	slices.Sort(groups)
	return &auth.User{Name: "system:bootstrap:" + id, Groups: slices.Compact(groups)}
}
