package auth_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/pki"
)

func TestSigner(t *testing.T) {
	const (
		requests = "/apis/certificates.k8s.io/v1/certificatesigningrequests"
		client   = "kubernetes.io/kube-apiserver-client"
	)
	ca, key := must(pki.NewCA("users")), must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	s := serveAccess(t, apiserver.Access{ClientCAs: []*x509.Certificate{ca.Leaf}, ClientSigner: &ca})
	request := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: must(x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{
		Subject:         pkix.Name{CommonName: "carol", Organization: []string{"dev"}},
		ExtraExtensions: []pkix.Extension{{Id: asn1.ObjectIdentifier{2, 5, 29, 19}, Value: must(asn1.Marshal(struct{ IsCA bool }{true}))}},
	}, key))})
	decide := func(name, signer, usage, decision string) map[string]any {
		s.admin.expect(201, "POST", requests, fmt.Sprintf(`{"metadata":{"name":%q},"spec":{"signerName":%q,"usages":[%q],"expirationSeconds":3600,"request":%q}}`,
			name, signer, usage, base64.StdEncoding.EncodeToString(request)))
		s.admin.expect(200, "PATCH", requests+"/"+name+"/approval", `{"status":{"conditions":[{"type":"`+decision+`","status":"True"}]}}`)
		return jsonx.Map(s.admin.expect(200, "GET", requests+"/"+name, ""), "status")
	}

	block, _ := pem.Decode(must(base64.StdEncoding.DecodeString(jsonx.String(decide("good", client, "client auth", "Approved"), "certificate"))))
	if block == nil {
		t.Fatal("the approved request has no certificate")
	}
	if issued := must(x509.ParseCertificate(block.Bytes)); issued.IsCA || time.Until(issued.NotAfter) > time.Hour {
		t.Errorf("the certificate is a CA (%t), or lasts until %s", issued.IsCA, issued.NotAfter)
	}
	s.client(tls.Certificate{Certificate: [][]byte{block.Bytes}, PrivateKey: key}).is("carol [dev system:authenticated]")

	serving := decide("serving", client, "server auth", "Approved")
	if !strings.Contains(fmt.Sprint(serving), "invalid usage for client certificate: server auth") {
		t.Errorf("the status is %v, want a failure", serving)
	}
	for _, status := range []map[string]any{serving, decide("denied", client, "client auth", "Denied"), decide("other", "example.com/x", "client auth", "Approved")} {
		if status["certificate"] != nil {
			t.Errorf("%v has a certificate", status)
		}
	}
}
