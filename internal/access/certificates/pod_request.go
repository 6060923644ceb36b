package certificates

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rsa"
	"crypto/x509"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/traits"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

const (
	podRequestPlural = "podcertificaterequests"
	// issued is the type of the condition that a PodCertificateRequest has in place of Approved.
	issued = "Issued"
)

func podRequest() kind.Kind {
	column := func(description, name, key string) kind.Column {
		return table.About(description, table.Text(name, "", "spec", key))
	}
	return declare.Kind(kind.Kind{
		Group: group, Name: "PodCertificateRequest", Plural: podRequestPlural, Namespaced: true, Releases: release.Since(37),
		NoGeneration: true, Traits: traits.StatusOwnsNoMetadata(), Validate: validatePodRequest,
	}, kind.Version{
		Status: true,
		Fields: []kind.Field{{Name: "spec.signerName"}, {Name: "spec.podName"}, {Name: "spec.nodeName"}},
		Columns: []kind.Column{
			column("The Pod that the certificate is for.", "PodName", "podName"),
			column("The service account of the Pod.", "ServiceAccountName", "serviceAccountName"),
			column("The node of the Pod.", "NodeName", "nodeName"),
			column("The signer that is asked.", "SignerName", "signerName"),
			table.About("How far the request has come.", table.Of("State", func(o rule.Value) string { return cmp.Or(outcome(o), "Pending") })),
			table.About("What the Pod's author tells the signer.", table.Labels("UnverifiedUserAnnotations", "spec", "unverifiedUserAnnotations")),
		},
	}, declare.Rules{StatusKeeps: declare.AllMetadata()})
}

// outcome returns the type of the condition that has settled a request, or "".
func outcome(request rule.Value) string {
	for c := range request.At("status", "conditions").Items() {
		if c.At("type").Is(issued, denied, failed) {
			return c.At("type").Str()
		}
	}
	return ""
}

func validatePodRequest(ctx context.Context, r *kind.Request) field.ErrorList {
	return declare.Check(r, func(request, old rule.Value) {
		spec := request.At("spec")
		switch {
		case !old.Set():
			validatePodSpec(spec)
		case r.Subresource != "status":
			spec.Unchanged(old.At("spec"), `SignerName="" PodName="" PodUID="" ServiceAccountName="" ServiceAccountUID="" NodeName="" NodeUID="" `+
				`MaxExpirationSeconds PKIXPublicKey ProofOfPossession StubPKCS10Request UnverifiedUserAnnotations*`)
		default:
			validatePodStatus(request, old, r.Now)
			signer := spec.At("signerName")
			if request.Clean() && !request.At("status").Equal(old.At("status")) && !allowed(ctx, r.Client, r.User, "sign", signer.Str()) {
				signer.Forbidden(fmt.Sprintf(`User %q is not permitted to "sign" for signer %q`, r.User.Name, signer.Str()))
			}
		}
	})
}

func validatePodSpec(spec rule.Value) {
	const maxUIDBytes, hour = 128, 60 * 60
	spec.At("signerName").SignerName()
	for _, owner := range []string{"pod", "serviceAccount", "node"} {
		spec.At(owner + "Name").Match(rule.Subdomain)
		uid := spec.At(owner + "UID").Text()
		uid.MaxBytes(maxUIDBytes)
		if !uid.Given() {
			uid.Invalid("must not be empty")
		}
	}
	spec.At("unverifiedUserAnnotations").PrefixedAnnotations()
	longest := int64(91 * 24 * hour)
	if domain, _, _ := strings.Cut(spec.At("signerName").Str(), "/"); strings.HasSuffix("."+domain, ".kubernetes.io") {
		longest = 24 * hour
	}
	if seconds := spec.At("maxExpirationSeconds"); seconds.Int() < hour || seconds.Int() > longest {
		seconds.Invalidf("must be in the range [%d, %d]", hour, longest)
	}
	if stub := spec.At("stubPKCS10Request"); stub.Given() {
		validateStub(stub)
	} else {
		spec.Hidden().Invalid("exactly one of (stubPKCS10Request) or (pkixPublicKey, proofOfPossession) must be set")
	}
}

// validateStub wants a request that is signed by its own key, which is of a supported type.
func validateStub(stub rule.Value) {
	const maxBytes = 10 << 10
	der := stub.Bytes()
	if len(der) > maxBytes {
		stub.TooLong(maxBytes)
		return
	}
	request, err := x509.ParseCertificateRequest(der)
	if err != nil {
		stub.Hidden().Invalid("must be a valid PKCS#10 CSR")
		return
	}
	supported := stub.Passes(func() {
		switch key := request.PublicKey.(type) {
		case ed25519.PublicKey:
		case *ecdsa.PublicKey:
			if key.Curve == elliptic.P224() {
				stub.With("curve " + key.Params().Name).Invalid("elliptic public keys must use curve P256, P384, or P521")
			}
		case *rsa.PublicKey:
			if bits := 8 * key.Size(); bits != 3072 && bits != 4096 {
				stub.With(fmt.Sprintf("%d-bit modulus", bits)).Invalid("RSA keys must have modulus size 3072 or 4096")
			}
		default:
			stub.Hidden().Invalid("unknown public key type; supported types are Ed25519, ECDSA, and RSA")
		}
	})
	if supported && request.CheckSignature() != nil {
		stub.Hidden().Invalid("invalid signature")
	}
}
