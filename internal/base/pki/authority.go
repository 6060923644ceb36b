package pki

import (
	"cmp"
	"crypto"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"time"
)

const (
	// backdating allows for clocks that differ. It counts towards a certificate's life, unless that is short.
	backdating = 5 * time.Minute
	shortLife  = 8 * time.Hour
)

// An Authority is a CA that signs certificate requests.
type Authority struct {
	certificate *x509.Certificate
	key         crypto.Signer
	longestLife time.Duration
}

// NewAuthority fails unless the pair can sign certificates. A longestLife of zero means a year.
func NewAuthority(pair *tls.Certificate, longestLife time.Duration) (*Authority, error) {
	key, ok := pair.PrivateKey.(crypto.Signer)
	if !ok || len(pair.Certificate) == 0 {
		return nil, errors.New("the signer of client certificates needs a certificate and its key")
	}
	ca, err := pair.Leaf, error(nil)
	if ca == nil {
		if ca, err = x509.ParseCertificate(pair.Certificate[0]); err != nil {
			return nil, fmt.Errorf("the signer of client certificates: %w", err)
		}
	}
	if !ca.IsCA {
		return nil, fmt.Errorf("the signer of client certificates, %q, is not a CA", ca.Subject.CommonName)
	}
	if longestLife < 0 {
		return nil, fmt.Errorf("the signing duration, %s, is negative", longestLife)
	}
	return &Authority{ca, key, cmp.Or(longestLife, Year)}, nil
}

// Issue returns, in PEM, a certificate with the subject, names and usages of the template. It lasts
// as long as is asked, or with zero as long as the Authority allows, but no longer than the CA.
func (a *Authority) Issue(template x509.Certificate, key crypto.PublicKey, now time.Time, life time.Duration) ([]byte, error) {
	if now.After(a.certificate.NotAfter) {
		return nil, fmt.Errorf("the CA expired on %s", a.certificate.NotAfter.Format(time.DateOnly))
	}
	life = min(cmp.Or(life, a.longestLife), a.longestLife)
	if life >= shortLife {
		life -= backdating
	}
	template.NotBefore, template.NotAfter = now.Add(-backdating), now.Add(min(life, a.certificate.NotAfter.Sub(now)))
	template.BasicConstraintsValid = true
	der, err := x509.CreateCertificate(rand.Reader, &template, a.certificate, key, a.key)
	if err != nil {
		return nil, err
	}
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), nil
}

// ParseRequest reads a certificate request in PEM. Its errors are the reference's.
func ParseRequest(text []byte) (*x509.CertificateRequest, error) {
	block, _ := pem.Decode(text)
	if block == nil || block.Type != "CERTIFICATE REQUEST" {
		return nil, errors.New("PEM block type must be CERTIFICATE REQUEST")
	}
	return x509.ParseCertificateRequest(block.Bytes)
}
