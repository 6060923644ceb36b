package auth_test

import (
	"crypto/x509"
	"strings"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/pki"
)

func TestDelegation(t *testing.T) {
	users, proxies := must(pki.NewCA("users")), must(pki.NewCA("proxies"))
	front := serveAccess(t, apiserver.Access{
		Authenticators:  []auth.Authenticator{auth.Tokens(map[string]auth.User{"e": {Name: "extension"}, "a": {Name: "alice"}})},
		ClientCAs:       []*x509.Certificate{users.Leaf},
		Proxy:           &auth.Proxy{CAs: []*x509.Certificate{proxies.Leaf}, Names: []string{"front"}},
		ServiceAccounts: apiserver.ServiceAccounts{Audiences: []string{"front"}},
	})
	front.grant("system:auth-delegator", "extension")
	access := apiserver.Access{Delegation: apiserver.Delegation{Authentication: front.restConfig("e"), Authorization: front.restConfig("e")}}
	if _, err := apiserver.New(apiserver.Config{Access: access}); err == nil || !strings.Contains(err.Error(), "extension-apiserver-authentication-reader") {
		t.Fatalf("New = %v, want an error that names the missing role", err)
	}
	front.admin.expect(201, "POST", rbacAPI+"/namespaces/kube-system/rolebindings", `{"metadata":{"name":"e"},
		"roleRef":{"kind":"Role","name":"extension-apiserver-authentication-reader"},"subjects":[{"kind":"User","name":"extension"}]}`)
	s := serveAccess(t, access)

	s.bearer("a").is("alice [system:authenticated]")
	s.bearer("wrong").is("401")
	front.addRobot()
	s.bearer(front.robotToken(`{}`)).is(robot)
	s.bearer(front.robotToken(`{"audiences":["mail"]}`)).is("401")
	s.client(must(pki.Client(&users, time.Hour, "bob"))).is("bob [system:authenticated]")
	proxy := s.client(must(pki.Client(&proxies, time.Hour, "front")))
	proxy.with("X-Remote-User", "carol", "X-Remote-Group", "dev").is("carol [dev system:authenticated]")
	s.client(must(pki.Client(&proxies, time.Hour, "other"))).with("X-Remote-User", "carol").is("401")
	s.client().with("X-Remote-User", "carol").is("anonymous")

	front.grant("view", "carol")
	s.grant("view", "dave") // only the front's roles count
	proxy.with("X-Remote-User", "carol").expect(200, "GET", core+"/configmaps", "")
	proxy.with("X-Remote-User", "dave").expect(403, "GET", core+"/configmaps", "")

	front.stop()
	proxy.with("X-Remote-User", "carol").expect(500, "GET", core+"/serviceaccounts", "")
	s.client().expect(200, "GET", "/livez", "")
}

func TestPublishedTrustStaysWithItsServer(t *testing.T) {
	const path = "/api/v1/namespaces/kube-system/configmaps/extension-apiserver-authentication"
	for range 2 {
		ca := must(pki.NewCA("users"))
		reply := serveAccess(t, apiserver.Access{ClientCAs: []*x509.Certificate{ca.Leaf}}).admin.expect(200, "GET", path, "")
		if got := jsonx.String(reply, "data", "client-ca-file"); got != string(pki.CertificatePEM(ca)) {
			t.Errorf("the published CAs are\n%s\nwant only the server's own", got)
		}
	}
	serveAccess(t, apiserver.Access{}).admin.expect(404, "GET", path, "")
}
