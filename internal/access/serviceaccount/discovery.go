package serviceaccount

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/go-jose/go-jose/v4"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/coracle-k8s/coracle/internal/engine/status"
)

const keysPath = "/openid/v1/jwks"

// Routes returns the documents by which others verify the tokens, if the issuer is an HTTPS URL.
func (t *Tokens) Routes() map[string]http.Handler {
	if !strings.HasPrefix(t.Issuers[0], "https://") {
		return nil
	}
	configuration := t.document("application/json", t.configuration)
	keys := t.document("application/jwk-set+json", func(_ *http.Request, ring *keyring) any { return jose.JSONWebKeySet{Keys: ring.public} })
	return map[string]http.Handler{"/.well-known/openid-configuration": configuration, keysPath: keys}
}

func (t *Tokens) configuration(r *http.Request, ring *keyring) any {
	var algorithms []string
	for _, key := range ring.public {
		algorithms = append(algorithms, key.Algorithm)
	}
	slices.Sort(algorithms)
	return map[string]any{
		"issuer":                                t.Issuers[0],
		"jwks_uri":                              cmp.Or(t.KeysURL, "https://"+r.Host+keysPath),
		"response_types_supported":              []string{"id_token"},
		"subject_types_supported":               []string{"public"},
		"id_token_signing_alg_values_supported": slices.Compact(algorithms),
	}
}

func (t *Tokens) document(contentType string, content func(*http.Request, *keyring) any) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			status.Write(w, apierrors.NewGenericServerResponse(http.StatusMethodNotAllowed, "", schema.GroupResource{}, "", "", 0, false))
			return
		}
		ring, err := t.keys(r.Context())
		if err != nil {
			status.Write(w, err)
			return
		}
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Cache-Control", "public, max-age=3600")
		_ = json.NewEncoder(w).Encode(content(r, ring)) // the client has gone
	})
}
