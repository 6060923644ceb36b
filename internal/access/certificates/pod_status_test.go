package certificates

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"strings"
	"testing"
	"time"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// Recorded answers cannot cover these rules, since a certificate must start at about the present time.
func TestTimesOfAnIssuedPodCertificate(t *testing.T) {
	now, key := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	stub, err := x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{}, key)
	if err != nil {
		t.Fatal(err)
	}
	const minute, hour = time.Minute, time.Hour
	for _, tc := range []struct {
		start, refresh, end time.Duration
		want                string
	}{
		{0, 10 * minute, hour, ""},
		{-4 * minute, 23*hour + 46*minute, 23*hour + 56*minute, ""},
		{-6 * minute, hour, 2 * hour, "within 5 minutes"},
		{0, 15 * minute, 30 * minute, "lifetime must be >= 1 hour"},
		{0, hour, 25 * hour, "lifetime must be <= spec.maxExpirationSeconds (86400)"},
		{0, 9 * minute, hour, "10 minutes after status.notBefore"},
		{0, 51 * minute, hour, "10 minutes before status.notAfter"},
	} {
		template := &x509.Certificate{NotBefore: now.Add(tc.start), NotAfter: now.Add(tc.end)}
		der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
		if err != nil {
			t.Fatal(err)
		}
		at := func(d time.Duration) string { return now.Add(d).Format(time.RFC3339) }
		report := rule.Report{Release: release.Newest()}
		validatePodStatus(rule.Root(kind.Object{
			"spec": kind.Object{"maxExpirationSeconds": int64(86400), "stubPKCS10Request": base64.StdEncoding.EncodeToString(stub)},
			"status": kind.Object{
				"conditions":       []any{kind.Object{"type": issued, "status": "True", "reason": "Signed", "lastTransitionTime": at(0)}},
				"certificateChain": string(pem.EncodeToMemory(&pem.Block{Type: certificateBlock, Bytes: der})),
				"notBefore":        at(tc.start), "beginRefreshAt": at(tc.refresh), "notAfter": at(tc.end),
			},
		}, &report), rule.Of(kind.Object{}), now)
		if err := report.Errors.ToAggregate(); (err == nil) != (tc.want == "") || err != nil && !strings.Contains(err.Error(), tc.want) {
			t.Errorf("from %v to %v, refreshed at %v: got %v, want %q", tc.start, tc.end, tc.refresh, err, tc.want)
		}
	}
}
