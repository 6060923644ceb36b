package oidc_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/auth/oidc"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

type claims = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type provider struct {
	*httptest.Server
	key  *ecdsa.PrivateKey
	down atomic.Bool

	keyFetches atomic.Int32
}

func startProvider(t *testing.T) *provider {
	p := &provider{key: must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))}
	p.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case p.down.Load():
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == "/keys":
			p.keyFetches.Add(1)
			must(w.Write(must(json.Marshal(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: p.key.Public()}}}))))
		default:
			must(fmt.Fprintf(w, `{"issuer":"https://%s","jwks_uri":"https://%[1]s/keys"}`, r.Host))
		}
	}))
	t.Cleanup(p.Close)
	return p
}

func (p *provider) token(key *ecdsa.PrivateKey, changes claims) string {
	all := claims{"iss": p.URL, "aud": "coracle", "sub": "42", "exp": time.Now().Unix() + 600, "email": "alice@example.com", "tenant": "shop"}
	maps.Copy(all, changes)
	return must(jwt.Signed(must(jose.NewSigner(jose.SigningKey{Algorithm: jose.ES256, Key: key}, nil))).Claims(all).Serialize())
}

// serve starts a server that trusts the provider, and returns a function that asks it whose a token is.
func (p *provider) serve(t *testing.T, c oidc.Config) func(token string) string {
	c.IssuerURL, c.ClientID, c.Client = p.URL, "coracle", p.Client()
	server := servertest.Start(t, apiserver.Config{Access: apiserver.Access{FallbackAuthenticators: []auth.Authenticator{must(oidc.New(c))}}})
	peer := httptest.NewTLSServer(server)
	t.Cleanup(peer.Close)
	return func(token string) string {
		request := must(http.NewRequest("POST", peer.URL+"/apis/authentication.k8s.io/v1/selfsubjectreviews", strings.NewReader("{}")))
		request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
		response := must(peer.Client().Do(request))
		defer func() { _ = response.Body.Close() }()
		var reply claims
		if err := json.NewDecoder(response.Body).Decode(&reply); err != nil || response.StatusCode != http.StatusCreated {
			return response.Status
		}
		user := jsonx.Map(reply, "status", "userInfo")
		return fmt.Sprint(user["username"], " ", user["groups"])
	}
}

const refused = "401 Unauthorized"

func TestTokens(t *testing.T) {
	p := startProvider(t)
	whose := p.serve(t, oidc.Config{
		SigningAlgorithms: []string{"ES256"}, UsernameClaim: "email", GroupsClaim: "teams", GroupsPrefix: "oidc:", RequiredClaims: map[string]string{"tenant": "shop"},
	})
	unsigned := base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + strings.Split(p.token(p.key, nil), ".")[1] + "."
	for _, tc := range []struct{ name, token, want string }{
		{"a list of groups", p.token(p.key, claims{"teams": []string{"a", "b"}}), "alice@example.com [oidc:a oidc:b system:authenticated]"},
		{"one group", p.token(p.key, claims{"teams": "a", "email_verified": true}), "alice@example.com [oidc:a system:authenticated]"},
		{"null among the groups", p.token(p.key, claims{"teams": []any{"a", nil}}), "alice@example.com [oidc:a oidc: system:authenticated]"},
		{"valid in half a minute", p.token(p.key, claims{"nbf": time.Now().Unix() + 30}), "alice@example.com [system:authenticated]"},
		{"valid in some minutes", p.token(p.key, claims{"nbf": time.Now().Unix() + 200}), refused},
		{"valid in some minutes, as text", p.token(p.key, claims{"nbf": fmt.Sprint(time.Now().Unix() + 200)}), refused},
		{"groups of another type", p.token(p.key, claims{"teams": 7}), refused},
		{"an unverified address", p.token(p.key, claims{"email_verified": false}), refused},
		{"no name", p.token(p.key, claims{"email": nil}), refused},
		{"another tenant", p.token(p.key, claims{"tenant": []string{"shop"}}), refused},
		{"expired", p.token(p.key, claims{"exp": time.Now().Unix() - 5}), refused},
		{"endless", p.token(p.key, claims{"exp": nil}), refused},
		{"another audience", p.token(p.key, claims{"aud": "mail"}), refused},
		{"another issuer", p.token(p.key, claims{"iss": p.URL + "/other"}), refused},
		{"another key", p.token(must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)), nil), refused},
		{"unsigned", unsigned, refused},
	} {
		if got := whose(tc.token); got != tc.want {
			t.Errorf("%s: got %s, want %s", tc.name, got, tc.want)
		}
	}
	if got := p.serve(t, oidc.Config{})(p.token(p.key, nil)); got != refused {
		t.Errorf("a token of an algorithm that was not named: got %s", got)
	}
}

func TestANewKeyIsFetchedButNotForEachToken(t *testing.T) {
	p := startProvider(t)
	whose := p.serve(t, oidc.Config{SigningAlgorithms: []string{"ES256"}})
	for i := range 2 {
		p.key = must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
		if whose(p.token(p.key, nil)) == refused {
			t.Errorf("a token of the provider's key %d is refused", i)
		}
	}
	unknown := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	for range 20 {
		if got := whose(p.token(unknown, nil)); got != refused {
			t.Errorf("a token of an unknown key: got %s", got)
		}
	}
	if n := p.keyFetches.Load(); n > 5 || whose(p.token(p.key, nil)) == refused {
		t.Errorf("the keys were fetched %d times, or the known one was lost", n)
	}
}

func TestProviderThatComesUpLater(t *testing.T) {
	p := startProvider(t)
	p.down.Store(true)
	whose, token := p.serve(t, oidc.Config{SigningAlgorithms: []string{"ES256"}}), p.token(p.key, nil)
	if got := whose(token); got != refused {
		t.Errorf("while the provider is down: got %s", got)
	}
	p.down.Store(false)
	time.Sleep(1100 * time.Millisecond)
	if got, want := whose(token), p.URL+"#42 [system:authenticated]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBadConfig(t *testing.T) {
	for _, c := range []oidc.Config{
		{IssuerURL: "http://127.0.0.1", ClientID: "c"},
		{IssuerURL: "https://127.0.0.1"},
		{IssuerURL: "https://127.0.0.1", ClientID: "c", SigningAlgorithms: []string{"none"}},
	} {
		if _, err := oidc.New(c); err == nil {
			t.Errorf("New(%+v) succeeded", c)
		}
	}
}
