package auth_test

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/pki"
)

const tokenReviews = "/apis/authentication.k8s.io/v1/tokenreviews"

func serveAccess(t *testing.T, a apiserver.Access) *server {
	t.Helper()
	return serve(t, apiserver.Config{Access: a})
}

func TestTokenFile(t *testing.T) {
	tokens := must(auth.ReadTokenFile(writeFile(t, "s3cret,alice,7,\"dev,ops\"\n")))
	s := serveAccess(t, apiserver.Access{Authenticators: []auth.Authenticator{tokens}})
	if user := s.bearer("s3cret").is("alice [dev ops system:authenticated]"); user["uid"] != "7" {
		t.Errorf("the user is %v, want the UID 7", user)
	}
	protocol := "base64url.bearer.authorization.k8s.io."
	s.client().with("Sec-WebSocket-Protocol", "other, "+protocol+base64.RawURLEncoding.EncodeToString([]byte("s3cret"))).is("alice [dev ops system:authenticated]")
	s.client().with("Sec-WebSocket-Protocol", protocol+"!").is("401")
	for _, wrong := range []string{"s3cre", "s3crets", "S3CRET", "alice", " wrong", "coracle-x"} {
		s.bearer(wrong).is("401")
		s.bearer(wrong).expect(401, "GET", "/healthz", "")
	}
}

func TestTokensOfOneServerAreNoGoodAtAnother(t *testing.T) {
	a, b := serveAccess(t, apiserver.Access{}), serveAccess(t, apiserver.Access{})
	a.admin.is("admin [system:masters system:authenticated]")
	b.bearer(a.RESTConfig().BearerToken).is("401")
}

func TestAnonymous(t *testing.T) {
	open := serveAccess(t, apiserver.Access{}).client()
	open.is("anonymous")
	open.expect(200, "GET", "/healthz", "")
	serveAccess(t, apiserver.Access{DisableAnonymous: true}).client().expect(401, "GET", "/healthz", "")
}

func TestGoAuthenticators(t *testing.T) {
	byHeader := auth.AuthenticatorFunc(func(r *http.Request) (*auth.User, error) {
		switch name := r.Header.Get("Who"); name {
		case "":
			return nil, nil
		case "nameless":
			return &auth.User{}, nil
		case "broken":
			return &auth.User{Name: name}, errors.New("broken")
		default:
			return &auth.User{Name: name}, nil
		}
	})
	s := serveAccess(t, apiserver.Access{
		Authenticators:         []auth.Authenticator{byHeader},
		FallbackAuthenticators: []auth.Authenticator{auth.Tokens(map[string]auth.User{"t": {Name: "bob"}})},
	})
	s.bearer("t").with("Who", "alice").is("alice [system:authenticated]")
	s.bearer("t").with("Who", "broken").is("bob [system:authenticated]")
	s.client().with("Who", "broken").is("401")
	s.client().with("Who", "nameless").is("401")
}

func TestClientCertificates(t *testing.T) {
	ca, other := must(pki.NewCA("users")), must(pki.NewCA("users"))
	s := serveAccess(t, apiserver.Access{ClientCAs: []*x509.Certificate{ca.Leaf}})
	user := s.client(must(pki.Client(&ca, time.Hour, "alice", "dev"))).is("alice [dev system:authenticated]")
	if id := fmt.Sprint(user["extra"]); !strings.Contains(id, "credential-id:[X509SHA256=") {
		t.Errorf("extra = %s, want the certificate's digest", id)
	}
	s.client(must(pki.Client(&other, time.Hour, "alice"))).is("401")
	s.client(must(pki.Client(nil, time.Hour, "alice"))).is("401")
	s.client(must(pki.Client(&ca, -time.Hour, "alice"))).is("401")
	s.client(must(pki.Client(&ca, time.Hour, ""))).is("401")
	s.client(must(pki.Serving(&ca))).is("401")
	s.client().is("anonymous")
}

func TestProxy(t *testing.T) {
	users, proxies := must(pki.NewCA("users")), must(pki.NewCA("proxies"))
	s := serveAccess(t, apiserver.Access{
		ClientCAs: []*x509.Certificate{users.Leaf},
		Proxy:     &auth.Proxy{CAs: []*x509.Certificate{proxies.Leaf}, Names: []string{"front"}, UIDHeaders: []string{"X-Remote-Uid"}},
	})
	claim := []string{"X-Remote-User", "carol", "X-Remote-Uid", "9", "X-Remote-Group", "a", "X-Remote-Group", "b", "X-Remote-Extra-Example.com%2fshift", "night"}
	front := s.client(must(pki.Client(&proxies, time.Hour, "front")))
	user := front.with(claim...).is("carol [a b system:authenticated]")
	if got := fmt.Sprint(user["uid"], user["extra"]); got != "9map[example.com/shift:[night]]" {
		t.Errorf("the UID and extra values are %s", got)
	}
	front.with("X-Remote-User", "dave").is("dave [system:authenticated]") // on the same connection
	front.is("401")

	s.client().with(claim...).is("anonymous")
	s.user("bob").with(claim...).is("bob [system:authenticated]")
	s.client(must(pki.Client(&users, time.Hour, "front"))).with(claim...).is("front [system:authenticated]")
	s.client(must(pki.Client(&proxies, time.Hour, "other"))).with(claim...).is("401")
	s.client(must(pki.Client(nil, time.Hour, "front"))).with(claim...).is("401")
}

func TestBootstrapTokens(t *testing.T) {
	const secret = ".0123456789abcdef"
	s, off := serveAccess(t, apiserver.Access{BootstrapTokens: true}), serveAccess(t, apiserver.Access{})
	add := func(s *server, id, more string) {
		s.admin.expect(201, "POST", "/api/v1/namespaces/kube-system/secrets", fmt.Sprintf(`{"metadata":{"name":"bootstrap-token-%s"},
			"type":"bootstrap.kubernetes.io/token","stringData":{"token-id":%[1]q,"token-secret":%q,%s}}`, id, secret[1:], more))
	}
	const usable = `"usage-bootstrap-authentication":"true"`
	add(s, "good00", usable+`,"auth-extra-groups":"system:bootstrappers:x","expiration":"2999-01-01T00:00:00Z"`)
	s.bearer("good00" + secret).is("system:bootstrap:good00 [system:bootstrappers system:bootstrappers:x system:authenticated]")
	s.bearer("good00.0123456789abcdee").is("401")
	for id, more := range map[string]string{
		"unused": `"usage-bootstrap-signing":"true"`,
		"oldone": usable + `,"expiration":"2001-01-01T00:00:00Z"`,
		"nodate": usable + `,"expiration":"soon"`,
		"master": usable + `,"auth-extra-groups":"system:masters"`,
	} {
		add(s, id, more)
		s.bearer(id + secret).is("401")
	}
	s.admin.expect(200, "DELETE", "/api/v1/namespaces/kube-system/secrets/bootstrap-token-good00", "")
	s.bearer("good00" + secret).is("401")

	add(off, "good00", usable)
	off.bearer("good00" + secret).is("401")
}

// reviewService answers reviews with the statuses that answer gives for their specs, and counts its calls.
func reviewService(t *testing.T, answer func(review map[string]any) (code int, status string)) (auth.Webhook, *httptest.Server, *atomic.Int32) {
	calls := new(atomic.Int32)
	peer := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		var body bytes.Buffer
		must(body.ReadFrom(r.Body))
		code, status := answer(must(jsonx.DecodeObject(body.Bytes())))
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(code)
		must(fmt.Fprintf(w, `{"status":%s}`, status))
	}))
	peer.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	peer.StartTLS()
	t.Cleanup(peer.Close)
	return auth.Webhook{URL: peer.URL, Client: peer.Client(), AllowedTTL: time.Hour, RefusedTTL: time.Hour}, peer, calls
}

func TestTokenWebhook(t *testing.T) {
	const alice = `"authenticated":true,"user":{"username":"alice","groups":["dev"]}`
	webhook, peer, calls := reviewService(t, func(review map[string]any) (int, string) {
		switch token := jsonx.String(review, "spec", "token"); token {
		case "good", "unseen":
			return 200, "{" + alice + "}"
		case "for-mail":
			return 200, "{" + alice + `,"audiences":["mail"]}`
		case "nameless":
			return 200, `{"authenticated":true}`
		case "failing":
			return 500, "{" + alice + "}"
		case "moved":
			return 307, "{}"
		case "garbled":
			return 200, token
		default:
			return 200, `{"error":"no such token: ` + token + `"}`
		}
	})
	s := serveAccess(t, apiserver.Access{FallbackAuthenticators: []auth.Authenticator{webhook.Authenticator()}})
	for _, tc := range []struct {
		token, want string
		calls       int32 // for two requests
	}{
		{"good", "alice [dev system:authenticated]", 1},
		{"wrong", "401", 1}, {"for-mail", "401", 1}, {"nameless", "401", 1},
		{"failing", "401", 2}, {"moved", "401", 2}, {"garbled", "401", 2},
	} {
		calls.Store(0)
		s.bearer(tc.token).is(tc.want)
		s.bearer(tc.token).is(tc.want)
		if calls.Load() != tc.calls {
			t.Errorf("%s: %d calls, want %d", tc.token, calls.Load(), tc.calls)
		}
		reply := s.admin.expect(201, "POST", tokenReviews, fmt.Sprintf(`{"spec":{"token":%q}}`, tc.token))
		if text := jsonx.String(reply, "status", "error"); strings.Contains(text, tc.token) {
			t.Errorf("the error %q holds the token", text)
		}
	}
	for token, want := range map[string]string{"for-mail": "[mail]", "good": "<nil>"} {
		reply := s.admin.expect(201, "POST", tokenReviews, fmt.Sprintf(`{"spec":{"token":%q,"audiences":["chat","mail"]}}`, token))
		if got := fmt.Sprint(jsonx.Get(reply, "status", "audiences")); got != want {
			t.Errorf("%s is for the audiences %s, want %s", token, got, want)
		}
	}

	untrusted := auth.Webhook{URL: peer.URL, Client: &http.Client{Transport: &http.Transport{}}}
	serveAccess(t, apiserver.Access{FallbackAuthenticators: []auth.Authenticator{untrusted.Authenticator()}}).bearer("good").is("401")
	peer.Close()
	s.bearer("unseen").is("401")
}

func TestImpersonation(t *testing.T) {
	s := serveAccess(t, apiserver.Access{})
	s.admin.expect(201, "POST", rbacAPI+"/clusterroles", `{"metadata":{"name":"actor"},"rules":[
		{"verbs":["impersonate"],"apiGroups":[""],"resources":["users","groups"],"resourceNames":["bob","ops"]},
		{"verbs":["impersonate"],"apiGroups":["authentication.k8s.io"],"resources":["userextras/shift"],"resourceNames":["day"]}]}`)
	s.grant("actor", "alice")
	asBob := s.user("alice", "dev").with("Impersonate-User", "bob")
	asBob.is("bob [system:authenticated]")
	asBob.with("Impersonate-Group", "ops", "Impersonate-Extra-Shift", "day").is("bob [ops system:authenticated]")
	asBob.with("Impersonate-Group", "ops", "Impersonate-Group", "system:masters").is("403")
	asBob.with("Impersonate-Extra-Shift", "night").is("403")
	asBob.with("Impersonate-Uid", "1").is("403")
	s.user("alice").with("Impersonate-User", "carol").is("403")
	s.user("alice").with("Impersonate-Group", "ops").is("400")
	s.client().with("Impersonate-User", "bob").is("anonymous")
}

func TestBadAccessIsRefused(t *testing.T) {
	leaf := must(pki.SelfSigned())
	for want, access := range map[string]apiserver.Access{
		"no CAs":               {Proxy: &auth.Proxy{}},
		"authenticator is nil": {Authenticators: []auth.Authenticator{nil}},
		"authorizer is nil":    {FallbackAuthorizers: []auth.Authorizer{nil}},
		"not a CA":             {ClientSigner: &leaf},
		"RSA":                  {ServiceAccounts: apiserver.ServiceAccounts{Keys: []crypto.PublicKey{[]byte("shared")}}},
		"an hour":              {ServiceAccounts: apiserver.ServiceAccounts{MaxExpiration: time.Minute}},
	} {
		if _, err := apiserver.New(apiserver.Config{Access: access}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("New = %v, want an error with %q", err, want)
		}
	}
}
