package controllers_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	certutil "k8s.io/client-go/util/cert"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/controllers"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/testkit/servertest"
)

const (
	requests       = "/apis/certificates.k8s.io/v1/certificatesigningrequests"
	kubeletClient  = "kubernetes.io/kube-apiserver-client-kubelet"
	kubeletServing = "kubernetes.io/kubelet-serving"

	node                   = "O=system:nodes CN=system:node:a"
	forClients, forServers = "digital signature,client auth", "digital signature,server auth"
)

func startSigning(t *testing.T, selected ...string) *servertest.Server {
	config := apiserver.Config{Parts: []kind.Part{controllers.Certificates()}, Controllers: selected}
	config.ClientSigner, config.SigningDuration = new(must(pki.NewCA("cluster"))), 48*time.Hour
	return servertest.Start(t, config)
}

// request returns a CertificateSigningRequest. The subject is words such as O=group, CN=user and DNS=host.
func request(name, signer, subject, usages string) string {
	template := &x509.CertificateRequest{}
	for word := range strings.FieldsSeq(subject) {
		switch key, value, _ := strings.Cut(word, "="); key {
		case "O":
			template.Subject = pkix.Name{Organization: []string{value}}
		case "CN":
			template.Subject.CommonName = value
		case "DNS":
			template.DNSNames = []string{value}
		case "IP":
			template.IPAddresses = []net.IP{net.ParseIP(value)}
		case "email":
			template.EmailAddresses = []string{value}
		case "URI":
			template.URIs = []*url.URL{must(url.Parse(value))}
		}
	}
	der := must(x509.CreateCertificateRequest(rand.Reader, template, ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))))
	return text(kind.Object{"metadata": kind.Object{"name": name}, "spec": kind.Object{
		"signerName": signer, "usages": strings.Split(usages, ","), "request": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: der}),
	}})
}

func decide(s *servertest.Server, name, decision string) {
	s.Want(200, "PATCH", requests+"/"+name+"/approval", "{status: {conditions: [{type: "+decision+", status: 'True'}]}}")
}

// outcome returns the messages of a request's conditions, and what its certificate is for.
func outcome(s *servertest.Server, name string) (got string) {
	csr := settled(s, requests+"/"+name)
	for _, c := range jsonx.Maps(csr, "status", "conditions") {
		got += jsonx.String(c, "message")
	}
	if chain, err := certutil.ParseCertsPEM(rule.Of(csr).At("status", "certificate").Bytes()); err == nil {
		c := chain[0]
		got += fmt.Sprintf("issued for %v %v %v %v", c.ExtKeyUsage, c.DNSNames, c.IPAddresses, c.NotAfter.Sub(c.NotBefore))
	}
	return got
}

// The messages, their order and the certificates' lives are kube-controller-manager's.
func TestKubeletSigners(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := startSigning(t, "csrsigning")
		for i, tc := range []struct{ signer, subject, usages, want string }{
			{kubeletClient, node, forClients, "issued for [clientAuth] [] [] 48h0m0s"},
			{kubeletClient, node, forClients + ",key encipherment", "issued for [clientAuth] [] [] 48h0m0s"},
			{kubeletClient, "O=x CN=y DNS=a", "client auth", "subject organization is not system:nodes"},
			{kubeletClient, "O=system:nodes CN=y DNS=a", "client auth", "DNS subjectAltNames are not allowed"},
			{kubeletClient, node + " IP=192.0.2.1", forClients, "IP subjectAltNames are not allowed"},
			{kubeletClient, node + " email=a@b", forClients, "Email subjectAltNames are not allowed"},
			{kubeletClient, node + " URI=http://a", forClients, "URI subjectAltNames are not allowed"},
			{kubeletClient, "O=system:nodes CN=y", "client auth", "subject common name does not begin with system:node:"},
			{kubeletClient, node, "client auth", "usages did not match [client auth digital signature key encipherment]"},
			{kubeletServing, node + " DNS=a IP=192.0.2.1", forServers, "issued for [serverAuth] [a] [192.0.2.1] 48h0m0s"},
			{kubeletServing, "O=x CN=y", "client auth", "subject organization is not system:nodes"},
			{kubeletServing, node + " email=a@b", forServers, "DNS or IP subjectAltName is required"},
			{kubeletServing, "O=system:nodes CN=y DNS=a email=a@b URI=http://a", "client auth", "Email subjectAltNames are not allowed"},
			{kubeletServing, "O=system:nodes CN=y DNS=a URI=http://a", "client auth", "URI subjectAltNames are not allowed"},
			{kubeletServing, "O=system:nodes CN=y DNS=a", "client auth", "usages did not match [digital signature key encipherment server auth]"},
			{kubeletServing, "O=system:nodes CN=y DNS=a", forServers, "subject common name does not begin with system:node:"},
			{"kubernetes.io/kube-apiserver-client", "CN=carol", "client auth", "issued for [clientAuth] [] [] 48h0m0s"},
		} {
			name := fmt.Sprint("request-", i)
			s.Want(201, "POST", requests, request(name, tc.signer, tc.subject, tc.usages))
			decide(s, name, "Approved")
			if got := outcome(s, name); got != tc.want {
				t.Errorf("%s for %q and %q: got %q, want %q", tc.signer, tc.subject, tc.usages, got, tc.want)
			}
		}
	})
}

func TestKubeletRequestsAreApprovedByTheAuthorizers(t *testing.T) {
	const (
		first   = "Auto approving kubelet client certificate after SubjectAccessReview."
		renewal = "Auto approving self kubelet client certificate after SubjectAccessReview."
	)
	synctest.Test(t, func(t *testing.T) {
		s := startSigning(t, "-csrsigning")
		grant := func(group, role string) {
			s.Want(201, "POST", "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings",
				"{metadata: {generateName: grant-}, roleRef: {kind: ClusterRole, name: '"+role+"'}, subjects: [{kind: Group, name: '"+group+"'}]}")
		}
		grant("system:authenticated", "system:node-bootstrapper")
		grant("system:nodes", "system:certificates.k8s.io:certificatesigningrequests:selfnodeclient")
		kubelet, newcomer := s.As("system:node:a", "system:nodes"), s.As("newcomer", "system:bootstrappers")
		kubelet.Want(201, "POST", requests, request("own", kubeletClient, node, forClients))
		kubelet.Want(201, "POST", requests, request("foreign", kubeletClient, node+"b", forClients))
		newcomer.Want(201, "POST", requests, request("new", kubeletClient, node, forClients))
		newcomer.Want(201, "POST", requests, request("named", kubeletClient, node+" DNS=a", forClients))
		s.Want(201, "POST", requests, request("serving", kubeletServing, node+" DNS=a", forServers))
		want := map[string]string{"own": renewal, "foreign": "", "new": "", "named": "", "serving": ""}
		check := func() {
			for name, message := range want {
				if got := outcome(s, name); got != message {
					t.Errorf("%s: got %q, want %q", name, got, message)
				}
			}
		}
		pass(time.Minute)
		check()
		grant("system:bootstrappers", "system:certificates.k8s.io:certificatesigningrequests:nodeclient")
		pass(time.Minute)
		want["new"] = first
		check()
	})
}

func TestOldRequestsAreDeleted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := startSigning(t)
		for _, name := range []string{"issued", "denied", "pending"} {
			s.Want(201, "POST", requests, request(name, kubeletServing, node+" DNS=a", forServers))
		}
		s.Want(201, "POST", requests, request("failed", kubeletServing, node, forServers))
		s.Want(201, "POST", requests, request("unsigned", "example.com/other", node, forServers))
		for name, decision := range map[string]string{"issued": "Approved", "denied": "Denied", "failed": "Approved", "unsigned": "Approved"} {
			decide(s, name, decision)
		}
		for _, step := range []struct {
			wait time.Duration
			left int
		}{{59 * time.Minute, 5}, {time.Minute, 2}, {22 * time.Hour, 2}, {time.Hour, 1}} {
			pass(step.wait)
			if left := len(jsonx.List(settled(s, requests), "items")); left != step.left {
				t.Errorf("at %s, %d requests are left, want %d", time.Now(), left, step.left)
			}
		}
		s.Want(200, "GET", requests+"/unsigned", "")
	})
}
