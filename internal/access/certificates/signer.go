package certificates

import (
	"context"
	"crypto/x509"
	"encoding/base64"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/engine/control"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
)

// A Signer issues the certificates of approved requests. The one that every server has does so before
// the approval is answered, and as a controller makes up for writes that failed, and for restarts.
type Signer struct {
	everyRequest
	control.Env
	// ca is nil if the server has none, or if the controller is switched off.
	ca *pki.Authority
	// checks has an entry for each signerName that it serves.
	checks map[string]check
}

// Plan implements [control.Controller].
func (s *Signer) Plan(snapshot *store.Snapshot, key storage.Key, _ *control.Queue) control.Action {
	e := snapshot.Get(key)
	if e == nil || s.ca == nil {
		return nil
	}
	return func(ctx context.Context) error { return s.sync(ctx, decode(e)) }
}

func (s *Signer) afterWrite(ctx context.Context, r *kind.Request) {
	if s.ca != nil && r.Subresource == "approval" && !r.DryRun {
		_ = s.sync(ctx, r.Object) // the controller tries again
	}
}

func (s *Signer) awaits(csr kind.Object) bool {
	return s.checks[jsonx.String(csr, "spec", "signerName")] != nil && certificate(csr) == "" &&
		has(csr, approved) && !has(csr, denied) && !has(csr, failed)
}

func (s *Signer) sync(ctx context.Context, csr kind.Object) error {
	if !s.awaits(csr) {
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
	if !s.awaits(csr) {
		return nil
	}
	issued, err := s.issue(csr)
	if err != nil {
		addCondition(csr, failed, "SignerValidationFailure", err.Error())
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
	usages := jsonx.Strings(csr, "spec", "usages")
	if err := s.checks[jsonx.String(csr, "spec", "signerName")](request, usages); err != nil {
		return nil, err
	}
	// The request's other extensions are left out: they could ask for a CA.
	template := x509.Certificate{
		RawSubject: request.RawSubject,
		DNSNames:   request.DNSNames, IPAddresses: request.IPAddresses, EmailAddresses: request.EmailAddresses, URIs: request.URIs,
	}
	for _, usage := range usages {
		switch usage {
		case clientAuth:
			template.ExtKeyUsage = append(template.ExtKeyUsage, x509.ExtKeyUsageClientAuth)
		case serverAuth:
			template.ExtKeyUsage = append(template.ExtKeyUsage, x509.ExtKeyUsageServerAuth)
		case digitalSignature:
			template.KeyUsage |= x509.KeyUsageDigitalSignature
		case keyEncipherment:
			template.KeyUsage |= x509.KeyUsageKeyEncipherment
		}
	}
	seconds, _ := jsonx.Int(csr, "spec", "expirationSeconds")
	return s.ca.Issue(template, request.PublicKey, s.Source.Now(), time.Duration(seconds)*time.Second)
}
