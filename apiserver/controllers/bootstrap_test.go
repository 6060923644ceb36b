package controllers_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/controllers"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

const (
	systemSecrets = "/api/v1/namespaces/kube-system/secrets"
	clusterInfo   = "/api/v1/namespaces/kube-public/configmaps/cluster-info"
)

// startWithTokens starts in the year 2000, as every bubble does.
func startWithTokens(t *testing.T, selected ...string) *servertest.Server {
	token := func(name, id, more string) string {
		return "{apiVersion: v1, kind: Secret, type: bootstrap.kubernetes.io/token, metadata: {namespace: kube-system, name: " + name + "}, " +
			"stringData: {token-id: " + id + ", " + more + "}}"
	}
	const secret = "token-secret: 0123456789abcdef, "
	const signs = secret + "usage-bootstrap-signing: 'true', "
	return servertest.Start(t, apiserver.Config{Parts: []kind.Part{controllers.BootstrapTokens()}, Controllers: selected},
		token("bootstrap-token-aaaaaa", "aaaaaa", signs),
		token("bootstrap-token-bbbbbb", "cccccc", signs),
		token("bootstrap-token-dddddd", "dddddd", secret+"usage-bootstrap-signing: 'True'"),
		token("bootstrap-token-eeeeee", "eeeeee", signs+"expiration: '1999-01-01T00:00:00Z'"),
		token("bootstrap-token-ffffff", "ffffff", signs+"expiration: soon"),
		token("bootstrap-token-hh", "hh", signs),
		token("bootstrap-token-kkkkkk", "kkkkkk", "usage-bootstrap-signing: 'true'"),
		token("bootstrap-token-llllll", "llllll", signs+"expiration: '2000-01-01T03:00:00+02:00'"),
		token("other", "iiiiii", signs+"expiration: '1999-01-01T00:00:00Z'"),
		"{apiVersion: v1, kind: Secret, metadata: {namespace: kube-system, name: opaque}, stringData: {expiration: '1999-01-01T00:00:00Z'}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {namespace: kube-public, name: cluster-info}, data: {kubeconfig: hello, jws-kubeconfig-zzzzzz: old, more: x}}",
	)
}

func TestClusterInfoIsSigned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := startWithTokens(t, "*", "bootstrapsigner")
		want := kind.Object{ // as kube-controller-manager signed it
			"jws-kubeconfig-aaaaaa": "eyJhbGciOiJIUzI1NiIsImtpZCI6ImFhYWFhYSJ9..vh4yKqQb9ROYgF36oENmzq7Y4tnPm6-8JfkG7bH_PV4",
			"jws-kubeconfig-llllll": "eyJhbGciOiJIUzI1NiIsImtpZCI6ImxsbGxsbCJ9..rLCTBzYmuuSndMUsZmIlfIqbq5pLkevmzjRHBcxVsmo",
			"kubeconfig":            "hello", "more": "x",
		}
		check := func(when string) {
			if got := text(settled(s, clusterInfo)["data"]); got != text(want) {
				t.Errorf("%s, cluster-info has %s, want %s", when, got, text(want))
			}
		}
		check("at first")
		s.Want(200, "PATCH", clusterInfo, "{data: {jws-kubeconfig-aaaaaa: forged}}")
		check("after an edit")
		pass(time.Hour)
		delete(want, "jws-kubeconfig-llllll")
		check("after an expiry")
		s.Want(200, "DELETE", systemSecrets+"/bootstrap-token-aaaaaa", "")
		delete(want, "jws-kubeconfig-aaaaaa")
		check("after a deletion")
		s.Want(200, "GET", systemSecrets+"/bootstrap-token-eeeeee", "") // the cleaner was not named
	})
}

func TestExpiredTokensAreDeleted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := startWithTokens(t, "tokencleaner")
		check := func(want ...string) {
			var got []string
			for _, secret := range jsonx.Maps(settled(s, systemSecrets), "items") {
				got = append(got, strings.TrimPrefix(jsonx.String(secret, "metadata", "name"), "bootstrap-token-"))
			}
			if !slices.Equal(got, want) {
				t.Errorf("the Secrets are %v, want %v", got, want)
			}
		}
		pass(time.Hour - time.Second)
		check("aaaaaa", "bbbbbb", "dddddd", "hh", "kkkkkk", "llllll", "opaque")
		pass(time.Second)
		check("aaaaaa", "bbbbbb", "dddddd", "hh", "kkkkkk", "opaque")
	})
}
