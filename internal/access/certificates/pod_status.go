package certificates

import (
	"crypto"
	"crypto/x509"
	"fmt"
	"net/mail"
	"strings"
	"time"

	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

// validatePodStatus lets the status of a PodCertificateRequest change once: to issued, denied or failed.
func validatePodStatus(request, old rule.Value, now time.Time) {
	status := request.At("status")
	validateOutcomes(status.At("conditions"))
	switch {
	case !request.Clean() || status.Equal(old.At("status")):
	case outcome(old) != "":
		status.Hidden().Invalid("immutable after PodCertificateRequest is issued, denied, or failed")
	case outcome(request) == "":
		status.Hidden().Invalid(`status is immutable unless transitioning to "Issued", "Denied", or "Failed"`)
	case outcome(request) == issued:
		if leaf := validateChain(status.At("certificateChain").Text(), request.At("spec", "stubPKCS10Request").Bytes()); request.Clean() {
			validateTimes(status, leaf, request.At("spec", "maxExpirationSeconds").Int(), now)
		}
	case len(status.Present("certificateChain", "notBefore", "beginRefreshAt", "notAfter")) > 0:
		status.Hidden().Invalid("non-condition status fields must be empty when denying or failing the PodCertificateRequest")
	}
}

func validateOutcomes(conditions rule.Value) {
	conditions.Conditions()
	settled := false
	for i := range conditions.Len() {
		c := conditions.At(fmt.Sprintf("[%d]", i)).With(conditions.Item(i).V) // the reference's path has a dot before the index
		conditionType := c.At("type").Text()
		if !conditionType.Is(issued, denied, failed) {
			conditionType.Unsupported(issued, denied, failed)
			continue
		}
		if settled {
			conditionType.Invalid(`There may be at most one condition with type "Issued", "Denied", or "Failed"`)
		}
		settled = true
		c.At("status").Text().OneOf("True")
	}
}

// validateChain returns the first certificate, which is nil only if there is an error.
func validateChain(chain rule.Value, stub []byte) (leaf *x509.Certificate) {
	const maxBytes = 100 << 10
	if len(chain.Str()) > maxBytes {
		chain.TooLong(maxBytes)
		return nil
	}
	for i, block := range pemBlocks(chain.Str()) {
		parsed, err := x509.ParseCertificate(block.Bytes)
		switch {
		case block.Type != certificateBlock:
			chain.Invalid("issued certificate chain must consist entirely of CERTIFICATE PEM blocks")
			return nil
		case err != nil && i == 0:
			chain.Invalid("leaf certificate does not parse as valid X.509")
			return nil
		case err != nil:
			chain.Invalid("intermediate certificate does not parse as valid X.509")
			return nil
		case i == 0:
			leaf = parsed
		}
	}
	if leaf == nil {
		chain.Invalid("issued certificate chain must contain at least one certificate")
		return nil
	}
	validateLeafNames(chain, leaf)
	request, err := x509.ParseCertificateRequest(stub)
	if key, ok := leaf.PublicKey.(interface{ Equal(crypto.PublicKey) bool }); err != nil || !ok || !key.Equal(request.PublicKey) {
		chain.Invalid("leaf certificate was not issued to the requested public key")
	}
	return leaf
}

func validateLeafNames(chain rule.Value, leaf *x509.Certificate) {
	for _, name := range leaf.DNSNames {
		if name == "" {
			chain.With(name).Invalid("leaf certificate should not contain empty DNSName")
		}
		if strings.Contains(name, "..") {
			chain.With(name).Invalid("leaf certificate's DNSName should not contain '..'")
		}
		if strings.Trim(name, ".") != name {
			chain.With(name).Invalid("leaf certificate's DNSName should not start or end with '.'")
		}
	}
	for _, address := range leaf.EmailAddresses {
		if _, err := mail.ParseAddress(address); err != nil {
			chain.With(address).Invalid("leaf certificate should not contain invalid EmailAddress")
		}
	}
}

func validateTimes(status rule.Value, leaf *x509.Certificate, maxSeconds int64, now time.Time) {
	const skew, margin = 5 * time.Minute, 10 * time.Minute
	start, refresh, end := status.At("notBefore"), status.At("beginRefreshAt"), status.At("notAfter")
	start.Exists("must be present and consistent with the issued certificate")
	end.Exists("must be present and consistent with the issued certificate")
	refresh.Exists("must be present and in the range [notbefore+10min, notafter-10min]")
	lifetime := leaf.NotAfter.Sub(leaf.NotBefore)
	switch chain := status.At("certificateChain").With(int64(lifetime)); {
	case !status.Clean():
	case !table.Time(start).Equal(leaf.NotBefore):
		start.Invalid("must be set to the NotBefore time encoded in the leaf certificate")
	case now.Sub(leaf.NotBefore).Abs() >= skew:
		start.Invalid("must be set to within 5 minutes of kube-apiserver's current time")
	case !table.Time(end).Equal(leaf.NotAfter):
		end.Invalid("must be set to the NotAfter time encoded in the leaf certificate")
	case lifetime < time.Hour:
		chain.Invalid("leaf certificate lifetime must be >= 1 hour")
	case lifetime > time.Duration(maxSeconds)*time.Second:
		chain.Invalidf("leaf certificate lifetime must be <= spec.maxExpirationSeconds (%d)", maxSeconds)
	case table.Time(refresh).Before(leaf.NotBefore.Add(margin)):
		refresh.Invalid("must be at least 10 minutes after status.notBefore")
	case table.Time(refresh).After(leaf.NotAfter.Add(-margin)):
		refresh.Invalid("must be at least 10 minutes before status.notAfter")
	}
}
