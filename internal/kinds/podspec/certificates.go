package podspec

import (
	"strings"

	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// trustBundle checks a projected source of the certificates in ClusterTrustBundles.
func trustBundle(source rule.Value) {
	name, signer, selector := source.At("name"), source.At("signerName"), source.At("labelSelector")
	switch {
	case name.Set() && signer.Set():
		Shown(source, "ClusterTrustBundleProjection").Invalid("only one of name and signerName may be used")
	case name.Set():
		name.NeedFor("must be a valid object name")
		own := name.Str()
		if i := strings.LastIndexByte(own, ':'); i == 0 {
			name.Invalid(`not a valid clustertrustbundlename: ClusterTrustBundle without signer name must not have ":" in its name`)
		} else {
			for _, problem := range rule.Subdomain(own[i+1:]) {
				name.Invalid("not a valid clustertrustbundlename: " + problem)
			}
		}
		if selector.Set() {
			selector.AsSelector().Invalid("labelSelector must be unset if name is specified")
		}
	case signer.Set():
		signer.NeedFor("must be a valid signer name")
		signer.SignerName()
		selector.LabelSelector()
	default:
		source.Required("either name or signerName must be specified")
	}
	filePath(source.At("path"))
}

// podCertificate checks a projected source of a key and of the certificate that a signer issues for it.
func podCertificate(source rule.Value) {
	signer := source.At("signerName")
	signer.SignerName()
	source.At("keyType").Text().OneOf("RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519")
	const hour = 3600
	seconds, longest := source.At("maxExpirationSeconds"), int64(91*24*hour)
	if domain, _, _ := strings.Cut(signer.Str(), "/"); strings.HasSuffix("."+domain, ".kubernetes.io") {
		longest = 24 * hour
	}
	seconds.AtLeast(hour, "if provided, maxExpirationSeconds must be >= 3600")
	if seconds.Int() > longest {
		seconds.Invalidf("if provided, maxExpirationSeconds must be <= %d", longest)
	}
	source.At("userAnnotations").PrefixedAnnotations()
	paths := source.Present("credentialBundlePath", "keyPath", "certificateChainPath")
	for _, key := range paths {
		filePath(source.At(key))
	}
	if paths == nil {
		source.Required("specify at least one of credentialBundlePath, keyPath, and certificateChainPath")
	}
}

// certificatePaths returns the files that the source at a key brings, if it is one of certificates. Some may be empty.
func certificatePaths(source rule.Value, key string) []string {
	switch part := source.At(key); key {
	case "clusterTrustBundle":
		return []string{part.At("path").Str()}
	case "podCertificate":
		return []string{part.At("credentialBundlePath").Str(), part.At("keyPath").Str(), part.At("certificateChainPath").Str()}
	}
	return nil
}
