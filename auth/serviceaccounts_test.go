package auth_test

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"encoding/json"
	"maps"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/storage/bolt"
)

const robot = "system:serviceaccount:default:robot [system:serviceaccounts system:serviceaccounts:default system:authenticated]"

func (s *server) addRobot() (uid string) {
	return jsonx.String(s.admin.expect(201, "POST", core+"/serviceaccounts", `{"metadata":{"name":"robot"}}`), "metadata", "uid")
}

func (s *server) robotToken(spec string) string {
	return jsonx.String(s.admin.expect(201, "POST", core+"/serviceaccounts/robot/token", `{"spec":`+spec+`}`), "status", "token")
}

func TestServiceAccountTokensAreRevokedAtOnce(t *testing.T) {
	s := serveAccess(t, apiserver.Access{})
	s.addRobot()
	s.admin.expect(201, "POST", core+"/secrets", `{"metadata":{"name":"s"}}`)
	plain, bound := s.bearer(s.robotToken(`{}`)), s.bearer(s.robotToken(`{"boundObjectRef":{"apiVersion":"v1","kind":"Secret","name":"s"}}`))
	bound.is(robot)
	s.bearer(s.robotToken(`{"audiences":["mail"]}`)).is("401")
	s.admin.expect(200, "DELETE", core+"/secrets/s", "")
	bound.is("401")
	plain.is(robot)
	s.admin.expect(200, "DELETE", core+"/serviceaccounts/robot", "")
	s.addRobot()
	plain.is("401")
}

func TestServiceAccountClaims(t *testing.T) {
	key, other := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)), must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	s := serveAccess(t, apiserver.Access{ServiceAccounts: apiserver.ServiceAccounts{
		Issuers: []string{"https://new.example", "https://old.example"}, Audiences: []string{"api"}, Keys: []crypto.PublicKey{key.Public()},
	}})
	account, now := map[string]any{"name": "robot", "uid": s.addRobot()}, time.Now().Unix()
	sign := func(key jose.SigningKey, changes map[string]any) string {
		claims := map[string]any{
			"iss": "https://old.example", "aud": "api", "exp": now + 600,
			"kubernetes.io": map[string]any{"namespace": "default", "serviceaccount": account},
		}
		maps.Copy(claims, changes)
		return must(jwt.Signed(must(jose.NewSigner(key, nil))).Claims(claims).Serialize())
	}
	known := jose.SigningKey{Algorithm: jose.ES256, Key: key}
	good := sign(known, nil)
	s.bearer(good).is(robot)
	parts := strings.Split(good, ".")
	for name, token := range map[string]string{
		"expired":          sign(known, map[string]any{"exp": now - 120}),
		"endless":          sign(known, map[string]any{"exp": nil}),
		"not valid yet":    sign(known, map[string]any{"nbf": now + 300}),
		"another audience": sign(known, map[string]any{"aud": "https://old.example"}),
		"another issuer":   sign(known, map[string]any{"iss": "https://other.example"}),
		"no account":       sign(known, map[string]any{"kubernetes.io": nil}),
		"no Secret":        sign(known, map[string]any{"iss": "kubernetes/serviceaccount", "exp": nil}),
		"another key":      sign(jose.SigningKey{Algorithm: jose.ES256, Key: other}, nil),
		"a shared secret":  sign(jose.SigningKey{Algorithm: jose.HS256, Key: make([]byte, 32)}, nil),
		"unsigned":         base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + parts[1] + ".",
		"cut short":        parts[0] + "." + parts[1] + ".",
	} {
		t.Log(name)
		s.bearer(token).is("401")
	}
}

func TestOthersCanVerifyTokens(t *testing.T) {
	s := serveAccess(t, apiserver.Access{ServiceAccounts: apiserver.ServiceAccounts{
		SigningKey: must(rsa.GenerateKey(rand.Reader, 2048)), MaxExpiration: time.Hour,
	}})
	s.addRobot()
	token := s.robotToken(`{"expirationSeconds":86400}`)
	document := s.bearer(token).expect(200, "GET", "/.well-known/openid-configuration", "")
	var keys jose.JSONWebKeySet
	published := s.bearer(token).expect(200, "GET", strings.TrimPrefix(jsonx.String(document, "jwks_uri"), s.url), "")
	if err := json.Unmarshal(jsonx.Append(nil, published), &keys); err != nil || !keys.Keys[0].IsPublic() {
		t.Fatalf("the keys are %v: %v", published, err)
	}
	var claims jwt.Claims
	if err := must(jwt.ParseSigned(token, []jose.SignatureAlgorithm{jose.RS256})).Claims(keys, &claims); err != nil {
		t.Fatal(err)
	}
	if claims.Issuer != document["issuer"] || claims.Subject != "system:serviceaccount:default:robot" || *claims.Expiry-*claims.IssuedAt != 3600 {
		t.Errorf("the claims are %+v", claims)
	}
}

func TestGeneratedKeyOutlastsARestart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	first := serve(t, apiserver.Config{Storage: must(bolt.Open(path))})
	first.addRobot()
	token := first.robotToken(`{}`)
	first.stop()
	second := serve(t, apiserver.Config{Storage: must(bolt.Open(path))})
	second.bearer(token).is(robot)
	second.admin.expect(404, "GET", "/apis/coracle.internal/v1/signingkeys", "")
}

func TestTokenSecrets(t *testing.T) {
	s := serveAccess(t, apiserver.Access{ServiceAccounts: apiserver.ServiceAccounts{RootCA: []byte("the CA")}})
	add := func(name string) {
		s.admin.expect(201, "POST", core+"/secrets", `{"metadata":{"name":"`+name+`","annotations":{"kubernetes.io/service-account.name":"robot"}},
			"type":"kubernetes.io/service-account-token"}`)
	}
	holder := func(name string) *client {
		secret := s.admin.await(core+"/secrets/"+name, func(_ int, secret map[string]any) bool { return secret["data"] != nil })
		value := func(key string) string {
			return string(must(base64.StdEncoding.DecodeString(jsonx.String(secret, "data", key))))
		}
		if value("ca.crt") != "the CA" || value("namespace") != "default" {
			t.Errorf("the Secret is %v", secret)
		}
		return s.bearer(value("token"))
	}
	add("early")
	s.addRobot()
	add("late")
	early, late := holder("early"), holder("late")
	early.is(robot)
	s.admin.expect(200, "DELETE", core+"/secrets/early", "")
	early.is("401")
	add("early")
	again := holder("early")
	again.is(robot)
	early.is("401")
	s.admin.expect(200, "PATCH", core+"/secrets/early", `{"metadata":{"labels":{"kubernetes.io/legacy-token-invalid-since":"2000-01-01",
		"kubernetes.io/legacy-token-last-used":null}}}`)
	again.is("401")
	if secret := s.admin.expect(200, "GET", core+"/secrets/early", ""); jsonx.String(secret, "metadata", "labels", "kubernetes.io/legacy-token-last-used") == "" {
		t.Errorf("the refused use is not noted on %v", secret)
	}

	late.is(robot)
	s.admin.expect(200, "DELETE", core+"/serviceaccounts/robot", "")
	late.is("401")
	s.admin.await(core+"/secrets/late", func(code int, _ map[string]any) bool { return code == 404 })
}

func TestWithoutLookupOnlyTheTokenOfASecretOutlastsItsAccount(t *testing.T) {
	s := serveAccess(t, apiserver.Access{ServiceAccounts: apiserver.ServiceAccounts{SkipLookup: true}})
	s.addRobot()
	s.admin.expect(201, "POST", core+"/secrets", `{"metadata":{"name":"s","annotations":{"kubernetes.io/service-account.name":"robot"}},
		"type":"kubernetes.io/service-account-token"}`)
	secret := s.admin.await(core+"/secrets/s", func(_ int, secret map[string]any) bool { return secret["data"] != nil })
	stored := s.bearer(string(must(base64.StdEncoding.DecodeString(jsonx.String(secret, "data", "token")))))
	requested := s.bearer(s.robotToken(`{}`))
	s.admin.expect(200, "DELETE", core+"/secrets/s", "")
	s.admin.expect(200, "DELETE", core+"/serviceaccounts/robot", "")
	stored.is(robot)
	requested.is("401")
}
