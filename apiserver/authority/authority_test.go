package authority_test

import (
	"context"
	"crypto/x509"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/authority"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/serve/memnet"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func TestOpenKeepsItsCA(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	first, again := must(authority.Open(dir)), must(authority.Open(dir))
	if !first.Certificate.Leaf.Equal(again.Certificate.Leaf) {
		t.Error("a second Open made another CA")
	}
	check(os.Remove(filepath.Join(dir, "ca.crt")))
	must(authority.Open(dir))
	if kept := must(os.ReadFile(filepath.Join(dir, "ca.key.old"))); string(kept) != string(must(pki.KeyPEM(first.Certificate))) {
		t.Error("the key of a lost certificate was not kept")
	}
	check(os.Remove(filepath.Join(dir, "ca.key")))
	if _, err := authority.Open(dir); err == nil || !strings.Contains(err.Error(), "remove both") {
		t.Errorf("without the key: %v", err)
	}
}

func TestTheServingCertificateIsRenewed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ca, config, roots := must(authority.New()), apiserver.Config{}, x509.NewCertPool()
		check(ca.Secure(&config, "dns.example.com"))
		roots.AddCert(ca.Certificate.Leaf)
		for range 36 {
			time.Sleep(pki.Year / 12)
			must(must(config.TLS.GetCertificate(nil)).Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: "dns.example.com"}))
		}
	})
}

func TestClientCAsAreRotated(t *testing.T) {
	old, next, config := must(authority.New()), must(authority.New()), apiserver.Config{}
	next.ServerCA = old.ServerCA
	check(old.Secure(&config))
	s, listener := servertest.Start(t, config), memnet.Listen()
	go func() { _ = s.Serve(context.Background(), listener) }()
	clientOf := func(ca *authority.CA) *servertest.Client {
		c := must(clientcmd.RESTConfigFromKubeConfig(must(ca.Kubeconfig("https://localhost", time.Hour, "alice", "system:masters"))))
		c.Dial, c.Proxy = listener.Dial, s.RESTConfig().Proxy
		return servertest.NewClient(t, c)
	}
	oldClient, nextClient := clientOf(old), clientOf(next)
	want := func(oldCode, nextCode int) {
		t.Helper()
		oldClient.Want(oldCode, "GET", "/api", "")
		nextClient.Want(nextCode, "GET", "/api", "")
	}
	want(200, 401)
	check(s.SetClientCAs(t.Context(), old.Certificate.Leaf, next.Certificate.Leaf))
	want(200, 200)
	check(s.SetClientCAs(t.Context(), next.Certificate.Leaf))
	want(401, 200)
	published := s.Want(200, "GET", "/api/v1/namespaces/kube-system/configmaps/extension-apiserver-authentication", "").Object()
	if !strings.Contains(jsonx.String(published, "data", "client-ca-file"), string(pki.CertificatePEM(next.Certificate))) {
		t.Error("extension servers were not told of the new CA")
	}
}
