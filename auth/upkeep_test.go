package auth_test

import (
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/workloads"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

// The expectations in this file are what kube-apiserver and kube-controller-manager 1.34.3 did. A bubble starts on 2000-01-01.

const systemConfigMaps = "/api/v1/namespaces/kube-system/configmaps/"

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func wantField(t *testing.T, s *servertest.Server, path, want string, field ...string) {
	t.Helper()
	synctest.Wait()
	if got := fmt.Sprint(jsonx.Get(s.Want(200, "GET", path, "").Object(), field...)); got != want {
		t.Errorf("%s has %v %q, want %q", path, field, got, want)
	}
}

func withToken(t *testing.T, s *servertest.Server, token string) *servertest.Client {
	config := s.RESTConfig()
	config.BearerToken = token
	return servertest.NewClient(t, config)
}

func TestAPodsOwnTokenIsExtended(t *testing.T) {
	const pod, own = "boundObjectRef: {apiVersion: v1, kind: Pod, name: p}", "'https://kubernetes.default.svc'"
	for _, tc := range []struct {
		name, spec string
		settings   apiserver.ServiceAccounts
		afterADay  int
	}{
		{"as admission mounts it", "expirationSeconds: 3607, " + pod, apiserver.ServiceAccounts{}, 200},
		{"for the server by name", "expirationSeconds: 3607, audiences: [" + own + "], " + pod, apiserver.ServiceAccounts{}, 200},
		{"past the longest expiration", "expirationSeconds: 3607, " + pod, apiserver.ServiceAccounts{MaxExpiration: 2 * time.Hour}, 200},
		{"switched off", "expirationSeconds: 3607, " + pod, apiserver.ServiceAccounts{DisableExtension: true}, 401},
		{"for others too", "expirationSeconds: 3607, audiences: [mail, " + own + "], " + pod, apiserver.ServiceAccounts{}, 401},
		{"of another length", "expirationSeconds: 3608, " + pod, apiserver.ServiceAccounts{}, 401},
		{"without a pod", "expirationSeconds: 3607", apiserver.ServiceAccounts{}, 401},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := servertest.Start(t, apiserver.Config{Kinds: workloads.Kinds(workloads.Options{}), Access: apiserver.Access{ServiceAccounts: tc.settings}})
				synctest.Wait()
				s.Want(201, "POST", core+"/pods", "{metadata: {name: p}, spec: {containers: [{name: c, image: i}]}}")
				status := jsonx.Map(s.Want(201, "POST", core+"/serviceaccounts/default/token", "{spec: {"+tc.spec+"}}").Object(), "status")
				if end := jsonx.String(status, "expirationTimestamp"); end > "2000-01-01T01:00:08Z" {
					t.Errorf("the status says %s, want the expiry that was asked for", end)
				}
				client := withToken(t, s, jsonx.String(status, "token"))
				client.Want(200, "GET", "/api", "")
				pass(24 * time.Hour)
				client.Want(tc.afterADay, "GET", "/api", "")
				pass(365 * 24 * time.Hour)
				client.Want(401, "GET", "/api", "")
			})
		})
	}
}

func TestATokenSecretIsTrackedAndLeavesItsAccount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := servertest.Start(t, apiserver.Config{},
			"{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}, secrets: [{name: token}, {name: plain}, {name: absent}]}",
			"{apiVersion: v1, kind: Secret, metadata: {name: plain}}",
			"{apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token, metadata: {name: token, annotations: {kubernetes.io/service-account.name: robot}}}")
		synctest.Wait()
		token := must(base64.StdEncoding.DecodeString(jsonx.String(s.Want(200, "GET", core+"/secrets/token", "").Object(), "data", "token")))
		for _, day := range []string{"2000-01-01", "2000-01-02"} {
			withToken(t, s, string(token)).Want(200, "GET", "/api", "")
			wantField(t, s, core+"/secrets/token", day, "metadata", "labels", "kubernetes.io/legacy-token-last-used")
			pass(24 * time.Hour)
		}
		s.Want(200, "DELETE", core+"/secrets/token", "")
		s.Want(200, "DELETE", core+"/secrets/plain", "")
		wantField(t, s, core+"/serviceaccounts/robot", "[map[name:plain] map[name:absent]]", "secrets")
		s.Want(200, "PATCH", core+"/serviceaccounts/robot", "{secrets: [{name: token}]}")
		wantField(t, s, core+"/serviceaccounts/robot", "[map[name:token]]", "secrets")
	})
}

func TestTheTrackingConfigMapIsKept(t *testing.T) {
	const path = systemConfigMaps + "kube-apiserver-legacy-service-account-token-tracking"
	synctest.Test(t, func(t *testing.T) {
		s := servertest.Start(t, apiserver.Config{})
		s.Want(200, "DELETE", path, "")
		pass(29 * time.Minute)
		s.Want(404, "GET", path, "")
		pass(24 * time.Hour)
		wantField(t, s, path, "2000-01-01", "data", "since")
		s.Want(200, "PATCH", path, "{data: {since: never}}")
		wantField(t, s, path, "2000-01-02", "data", "since")
	})
}

func TestTheAuthenticationConfigMapIsKept(t *testing.T) {
	const path = systemConfigMaps + "extension-apiserver-authentication"
	synctest.Test(t, func(t *testing.T) {
		ca := must(pki.NewCA("users"))
		s := servertest.Start(t, apiserver.Config{Access: apiserver.Access{ClientCAs: []*x509.Certificate{ca.Leaf}}})
		s.Want(200, "DELETE", path, "")
		wantField(t, s, path, string(pki.CertificatePEM(ca)), "data", "client-ca-file")
		s.Want(200, "PATCH", path, "{data: null}")
		pass(time.Minute)
		wantField(t, s, path, string(pki.CertificatePEM(ca)), "data", "client-ca-file")
	})
}
