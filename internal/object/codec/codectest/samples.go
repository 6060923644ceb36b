package codectest

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	_ "embed"
	"encoding/base64"
	"encoding/pem"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

//go:embed samples.yaml
var samplesText string

func loadSamples(t *testing.T) map[string]any {
	_, key, err := ed25519.GenerateKey(nil)
	check(t, "make a key", err)
	der, err := x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{}, key)
	check(t, "make a certificate request", err)
	request := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: der}))
	var samples map[string]any
	check(t, "read the samples", yaml.Unmarshal([]byte(strings.Replace(samplesText, "REQUEST", request, 1)), &samples))
	return samples
}
