package certificates

import (
	"context"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
)

func validate(_ context.Context, r *kind.Request) field.ErrorList {
	if r.OldObject == nil {
		return validateSpec(r.Object, field.NewPath("spec"))
	}
	at := field.NewPath("status")
	errs := validateConditions(r.Object, at.Child("conditions"))
	for _, conditionType := range []string{approved, denied, failed} {
		switch now, before := len(ofType(r.Object, conditionType)), len(ofType(r.OldObject, conditionType)); {
		case now < before:
			errs = append(errs, field.Forbidden(at.Child("conditions"), fmt.Sprintf("updates may not remove a condition of type %q", conditionType)))
		case now > before && conditionType != failed && r.Subresource != "approval":
			errs = append(errs, field.Forbidden(at.Child("conditions"), fmt.Sprintf("updates may not add a condition of type %q", conditionType)))
		}
	}
	if now, before := certificate(r.Object), certificate(r.OldObject); now != before {
		if err := checkCertificates(decodeBytes(now)); now != "" && err != nil {
			errs = append(errs, field.Invalid(at.Child("certificate"), "<certificate data>", err.Error()))
		}
		if before != "" {
			errs = append(errs, field.Forbidden(at.Child("certificate"), "updates may not modify existing certificate content"))
		}
	}
	return errs
}

// decodeBytes decodes a field of bytes, which the codec has checked.
func decodeBytes(text string) []byte {
	data, _ := base64.StdEncoding.DecodeString(text)
	return data
}

func parseRequest(csr kind.Object) (*x509.CertificateRequest, error) {
	block, _ := pem.Decode(decodeBytes(jsonx.String(csr, "spec", "request")))
	if block == nil || block.Type != "CERTIFICATE REQUEST" {
		return nil, errors.New("PEM block type must be CERTIFICATE REQUEST")
	}
	return x509.ParseCertificateRequest(block.Bytes)
}

func validateSpec(csr kind.Object, at *field.Path) (errs field.ErrorList) {
	request, err := parseRequest(csr)
	if err == nil {
		err = request.CheckSignature()
	}
	if err != nil {
		errs = append(errs, field.Invalid(at.Child("request"), json.RawMessage(jsonx.Append(nil, jsonx.Get(csr, "spec", "request"))), err.Error()))
	}
	errs = append(errs, validateUsages(jsonx.Strings(csr, "spec", "usages"), at.Child("usages"))...)
	errs = append(errs, validateSignerName(jsonx.String(csr, "spec", "signerName"), at.Child("signerName"))...)
	if seconds, ok := jsonx.Int(csr, "spec", "expirationSeconds"); ok && seconds < 600 {
		errs = append(errs, field.Invalid(at.Child("expirationSeconds"), seconds, "may not specify a duration less than 600 seconds (10 minutes)"))
	}
	return errs
}

func validateUsages(usages []string, at *field.Path) (errs field.ErrorList) {
	if len(usages) == 0 {
		return field.ErrorList{field.Required(at, "")}
	}
	known := []string{
		"any", "cert sign", "client auth", "code signing", "content commitment", "crl sign", "data encipherment", "decipher only",
		"digital signature", "email protection", "encipher only", "ipsec end system", "ipsec tunnel", "ipsec user", "key agreement",
		"key encipherment", "microsoft sgc", "netscape sgc", "ocsp signing", "s/mime", "server auth", "signing", "timestamping",
	}
	seen := map[string]bool{}
	for i, usage := range usages {
		if !slices.Contains(known, usage) {
			errs = append(errs, field.NotSupported(at.Index(i), usage, known))
		}
		if seen[usage] {
			errs = append(errs, field.Duplicate(at.Index(i), usage))
		}
		seen[usage] = true
	}
	return errs
}

func validateSignerName(name string, at *field.Path) (errs field.ErrorList) {
	const longestDomain, longestName = 253, 571
	domain, path, qualified := strings.Cut(name, "/")
	switch {
	case name == "":
		return field.ErrorList{field.Required(at, "")}
	case name == "kubernetes.io/legacy-unknown":
		return field.ErrorList{field.Invalid(at, name, "the legacy signerName is not allowed via this API version")}
	case !qualified || strings.Contains(path, "/"):
		return field.ErrorList{field.Invalid(at, name, "must be a fully qualified domain and path of the form 'example.com/signer-name'")}
	}
	checkLabels := func(text string, check objectmeta.NameRule) {
		for label := range strings.SplitSeq(text, ".") {
			messages := check(label, false)
			for _, message := range messages {
				errs = append(errs, field.Invalid(at, text, fmt.Sprintf("validating label %q: %s", label, message)))
			}
			if len(messages) > 0 {
				return
			}
		}
	}
	if len(domain) > longestDomain {
		errs = append(errs, objectmeta.TooLong(at, longestDomain))
	}
	checkLabels(domain, objectmeta.DNSLabel)
	if !strings.Contains(domain, ".") {
		errs = append(errs, field.Invalid(at, domain, "should be a domain with at least two segments separated by dots"))
	}
	checkLabels(path, objectmeta.Subdomain)
	if len(name) > longestName {
		errs = append(errs, objectmeta.TooLong(at, longestName))
	}
	return errs
}

func validateConditions(csr kind.Object, at *field.Path) (errs field.ErrorList) {
	seen := map[string]bool{}
	for i, c := range conditions(csr) {
		conditionType, status := jsonx.String(c, "type"), jsonx.String(c, "status")
		if conditionType == "" {
			errs = append(errs, field.Required(at.Index(i).Child("type"), ""))
		}
		supported := []string{"False", "True", "Unknown"}
		if conditionType == approved || conditionType == denied || conditionType == failed {
			supported = []string{"True"}
		}
		if status == "" {
			errs = append(errs, field.Required(at.Index(i).Child("status"), ""))
		} else if !slices.Contains(supported, status) {
			errs = append(errs, field.NotSupported(at.Index(i).Child("status"), status, supported))
		}
		if conditionType == approved && seen[denied] || conditionType == denied && seen[approved] {
			errs = append(errs, field.Invalid(at, conditionType, "Approved and Denied conditions are mutually exclusive"))
		}
		if seen[conditionType] {
			errs = append(errs, field.Duplicate(at.Index(i).Child("type"), conditionType))
		}
		seen[conditionType] = true
	}
	return errs
}

func checkCertificates(text []byte) error {
	block, rest := pem.Decode(text)
	if block == nil {
		return errors.New("must contain at least one CERTIFICATE PEM block")
	}
	for ; block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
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
