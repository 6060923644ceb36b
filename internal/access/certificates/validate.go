package certificates

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

func validate(_ context.Context, r *kind.Request) field.ErrorList {
	return declare.Check(r, func(csr, old rule.Value) {
		if old.Set() {
			csr.At("metadata").ObjectMeta(anyName) // once more, as on the reference
			validateConditions(csr.At("status", "conditions"))
			validateProgress(csr, old, r.Subresource == "approval")
		} else {
			validateSpec(csr)
		}
	})
}

func anyName(string, bool) []string { return nil }

// validateProgress lets a request only move on: what has been decided or issued stays.
func validateProgress(csr, old rule.Value, approving bool) {
	for _, conditionType := range []string{approved, denied, failed} {
		switch now, before := len(ofType(csr.Map(), conditionType)), len(ofType(old.Map(), conditionType)); {
		case now < before:
			csr.At("status", "conditions").Forbidden(fmt.Sprintf("updates may not remove a condition of type %q", conditionType))
		case now > before && conditionType != failed && !approving:
			csr.At("status", "conditions").Forbidden(fmt.Sprintf("updates may not add a condition of type %q", conditionType))
		}
	}
	if chain, before := csr.At("status", "certificate"), certificate(old.Map()); chain.Str() != before {
		if err := checkCertificates(chain.Bytes()); chain.Given() && err != nil {
			chain.With("<certificate data>").Invalid(err.Error())
		}
		if before != "" {
			chain.Forbidden("updates may not modify existing certificate content")
		}
	}
}

func parseRequest(csr kind.Object) (*x509.CertificateRequest, error) {
	return pki.ParseRequest(rule.Of(csr).At("spec", "request").Bytes())
}

func validateSpec(csr rule.Value) {
	spec := csr.At("spec")
	request, err := parseRequest(csr.Map())
	if err == nil {
		err = request.CheckSignature()
	}
	if err != nil {
		spec.At("request").As("").Invalid(err.Error())
	}
	spec.At("usages").Need()
	seen := rule.Seen{}
	for usage := range spec.At("usages").Items() {
		usage.OneOf("any", "cert sign", "client auth", "code signing", "content commitment", "crl sign", "data encipherment", "decipher only",
			"digital signature", "email protection", "encipher only", "ipsec end system", "ipsec tunnel", "ipsec user", "key agreement",
			"key encipherment", "microsoft sgc", "netscape sgc", "ocsp signing", "s/mime", "server auth", "signing", "timestamping")
		usage.Unique(seen)
	}
	if signer := spec.At("signerName"); signer.Is("kubernetes.io/legacy-unknown") {
		signer.Invalid("the legacy signerName is not allowed via this API version")
	}
	spec.At("signerName").SignerName()
	spec.At("expirationSeconds").AtLeast(600, "may not specify a duration less than 600 seconds (10 minutes)")
}

func validateConditions(conditions rule.Value) {
	seen := rule.Seen{}
	for c := range conditions.Items() {
		conditionType := c.At("type")
		conditionType.Need()
		if conditionType.Is(approved, denied, failed) {
			c.At("status").NeedOneOf("True")
		} else {
			c.At("status").NeedOneOf("False", "True", "Unknown")
		}
		if conditionType.Is(approved) && seen[denied] || conditionType.Is(denied) && seen[approved] {
			refuseBothDecisions(conditions.With(conditionType.V))
		}
		conditionType.Unique(seen)
	}
}

func refuseBothDecisions(conditions rule.Value) {
	if conditions.Until(35) {
		conditions.Invalid("Approved and Denied conditions are mutually exclusive")
		return
	}
	const one, other = `conditions[{"type": "Approved"}]`, `conditions[{"type": "Denied"}]`
	conditions.With("{"+one+", "+other+"}").Invalidf("must specify at most one of: `%s`, `%s`", one, other)
}

func checkCertificates(text []byte) error {
	blocks := pemBlocks(string(text))
	if len(blocks) == 0 {
		return errors.New("must contain at least one CERTIFICATE PEM block")
	}
	for _, block := range blocks {
		if block.Type != certificateBlock {
			return fmt.Errorf("only CERTIFICATE PEM blocks are allowed, found %q", block.Type)
		}
		if len(block.Headers) > 0 {
			return errors.New("no PEM block headers are permitted")
		}
		parsed, err := x509.ParseCertificates(block.Bytes)
		if err != nil {
			return err
		}
		if len(parsed) == 0 {
			return errors.New("found CERTIFICATE PEM block containing 0 certificates")
		}
	}
	return nil
}
