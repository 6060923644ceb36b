package certificates

import (
	"context"
	"crypto"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	longestLife = 365 * 24 * time.Hour
	backdating  = 5 * time.Minute // allows for clocks that differ
)

// An Authority is a CA with its key.
type Authority struct {
	Certificate *x509.Certificate
	Key         crypto.Signer
}

// NewAuthority fails unless the pair can sign certificates.
func NewAuthority(pair *tls.Certificate) (*Authority, error) {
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
	return &Authority{ca, key}, nil
}

// Issue returns, in PEM, a client certificate with the subject, names and key usage
// of the template. It lasts as long as is asked, but no longer than the CA.
func (a *Authority) Issue(template x509.Certificate, key crypto.PublicKey, life time.Duration) ([]byte, error) {
	now := time.Now()
	if now.After(a.Certificate.NotAfter) {
		return nil, fmt.Errorf("the CA expired on %s", a.Certificate.NotAfter.Format(time.DateOnly))
	}
	template.NotBefore, template.NotAfter = now.Add(-backdating), now.Add(min(life, a.Certificate.NotAfter.Sub(now)))
	template.ExtKeyUsage, template.BasicConstraintsValid = []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}, true
	der, err := x509.CreateCertificate(rand.Reader, &template, a.Certificate, key, a.Key)
	if err != nil {
		return nil, err
	}
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), nil
}

// A Signer issues the certificates of approved requests to kubernetes.io/kube-apiserver-client. It does
// so before the approval is answered. As a controller it makes up for writes that failed, and for restarts.
type Signer struct {
	control.Env
	// ca is nil if the server has none, or if the controller is switched off.
	ca *Authority
}

// Reset implements [control.Controller].
func (s *Signer) Reset(snapshot *store.Snapshot, q *control.Queue) {
	q.AddAll(snapshot, plural+"."+group)
}

// Observe implements [control.Controller].
func (s *Signer) Observe(change store.Change, q *control.Queue) { q.Add(control.KeyOf(change)) }

// Plan implements [control.Controller].
func (s *Signer) Plan(snapshot *store.Snapshot, key storage.Key, _ *control.Queue) control.Action {
	e := snapshot.Get(key)
	if e == nil || s.ca == nil {
		return nil
	}
	return func(ctx context.Context) error {
		csr, _ := jsonx.DecodeObject(e.Data) // what cannot be read is not approved
		return s.sync(ctx, csr)
	}
}

func (s *Signer) afterWrite(ctx context.Context, r *kind.Request) {
	if s.ca != nil && r.Subresource == "approval" && !r.DryRun {
		_ = s.sync(ctx, r.Object) // the controller tries again
	}
}

func awaitsSigning(csr kind.Object) bool {
	return jsonx.String(csr, "spec", "signerName") == clientSigner && certificate(csr) == "" &&
		has(csr, approved) && !has(csr, denied) && !has(csr, failed)
}

func (s *Signer) sync(ctx context.Context, csr kind.Object) error {
	if !awaitsSigning(csr) {
		return nil
	}
	ref := admission.Ref{Group: group, Version: "v1", Resource: plural, Subresource: "status", Name: jsonx.String(csr, "metadata", "name")}
	if _, err := s.Client.Update(ctx, ref, s.sign); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}

// sign adds to a request its certificate, or the condition that says why it gets none.
func (s *Signer) sign(csr kind.Object) error {
	if !awaitsSigning(csr) {
		return nil
	}
	issued, err := s.issue(csr)
	if err != nil {
		failure := map[string]any{"type": failed, "status": "True", "reason": "SignerValidationFailure", "message": err.Error()}
		jsonx.Set(csr, append(jsonx.List(csr, "status", "conditions"), failure), "status", "conditions")
	} else {
		jsonx.Set(csr, base64.StdEncoding.EncodeToString(issued), "status", "certificate")
	}
	return nil
}

func (s *Signer) issue(csr kind.Object) ([]byte, error) {
	request, err := parseRequest(csr)
	if err != nil {
		return nil, err
	}
	usage, err := keyUsage(jsonx.Strings(csr, "spec", "usages"))
	if err != nil {
		return nil, err
	}
	life := longestLife
	if seconds, ok := jsonx.Int(csr, "spec", "expirationSeconds"); ok {
		life = min(life, time.Duration(seconds)*time.Second)
	}
	// The request's other extensions are left out: they could ask for a CA.
	return s.ca.Issue(x509.Certificate{
		RawSubject: request.RawSubject, KeyUsage: usage,
		DNSNames: request.DNSNames, IPAddresses: request.IPAddresses, EmailAddresses: request.EmailAddresses, URIs: request.URIs,
	}, request.PublicKey, life)
}

func keyUsage(usages []string) (usage x509.KeyUsage, err error) {
	for _, name := range usages {
		switch name {
		case "client auth":
		case "digital signature":
			usage |= x509.KeyUsageDigitalSignature
		case "key encipherment":
			usage |= x509.KeyUsageKeyEncipherment
		default:
			return 0, fmt.Errorf("invalid usage for client certificate: %s", name)
		}
	}
	if !slices.Contains(usages, "client auth") {
		return 0, errors.New("missing required usage for client certificate: client auth")
	}
	return usage, nil
}
