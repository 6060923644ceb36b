package certificates

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/base/objectmeta"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/engine/admit"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
	"github.com/coracle-k8s/coracle/internal/object/table"
)

const (
	bundlePlural   = "clustertrustbundles"
	maxBundleBytes = 1 << 20
)

func trustBundle() kind.Kind {
	return declare.Kind(kind.Kind{
		Group: group, Name: "ClusterTrustBundle", Plural: bundlePlural, Releases: release.Since(37),
		NoGeneration: true, ValidateName: anyName, // the name depends on the signer
	}, kind.Version{
		Fields:  []kind.Field{{Name: "spec.signerName"}},
		Columns: []kind.Column{table.About("The signer whose certificates it holds.", table.Text("SignerName", table.None, "spec", "signerName"))},
	}, declare.Rules{Validate: validateBundle})
}

func validateBundle(bundle, old rule.Value) {
	signer, anchors := bundle.At("spec", "signerName"), bundle.At("spec", "trustBundle")
	if len(anchors.Str()) > maxBundleBytes {
		anchors.TooLong(maxBundleBytes)
		return
	}
	bundle.At("metadata", "generateName").NonEmpty(bundleName(signer.Str(), true))
	bundle.At("metadata", "name").NonEmpty(bundleName(signer.Str(), false))
	if signer.Given() {
		signer.SignerName()
	}
	if old.Set() {
		signer.Text().Immutable(old.At("spec", "signerName").Text())
	}
	if !old.Set() || anchors.Str() != old.At("spec", "trustBundle").Str() {
		validateAnchors(anchors.With("<value omitted>"), anchors.Str())
	}
}

// bundleName wants the name to start with the signer's, in which a colon stands for the slash.
func bundleName(signer string, generated bool) rule.Format {
	return func(name string) []string {
		if signer == "" {
			if strings.Contains(name, ":") {
				return []string{`ClusterTrustBundle without signer name must not have ":" in its name`}
			}
			return objectmeta.Subdomain(name, generated)
		}
		prefix := strings.ReplaceAll(signer, "/", ":") + ":"
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			return objectmeta.Subdomain(rest, generated)
		}
		return []string{fmt.Sprintf("ClusterTrustBundle for signerName %s must be named with prefix %s", signer, prefix)}
	}
}

func validateAnchors(at rule.Value, text string) {
	blocks, places := pemBlocks(text), map[string][]int{}
	if len(blocks) == 0 {
		at.Invalid("at least one trust anchor must be provided")
	}
	for i, block := range blocks {
		switch anchor, err := x509.ParseCertificate(block.Bytes); {
		case block.Type != certificateBlock:
			at.Invalidf("entry %d has bad block type: %v", i, block.Type)
		case len(block.Headers) > 0:
			at.Invalidf("entry %d has PEM block headers", i)
		case err != nil:
			at.Invalidf("entry %d does not parse as X.509", i)
		case !anchor.IsCA:
			at.Invalidf("entry %d does not have the CA bit set", i)
		default:
			places[string(block.Bytes)] = append(places[string(block.Bytes)], i)
		}
	}
	for i, block := range blocks {
		if same := places[string(block.Bytes)]; len(same) > 1 && same[0] == i {
			at.Invalidf("duplicate trust anchor (indices %v)", same)
		}
	}
}

const certificateBlock = "CERTIFICATE"

func pemBlocks(text string) (blocks []*pem.Block) {
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		blocks = append(blocks, block)
	}
	return blocks
}

// admitBundle wants the right to attest for a bundle's signer. The garbage collector's changes need none.
func admitBundle(ctx context.Context, r *admit.Request) error {
	signer := jsonx.String(r.Object, "spec", "signerName")
	if signer == "" || r.OldObject != nil && jsonx.Equal(attested(r.Object), attested(r.OldObject)) || allowed(ctx, r.Client, r.User, "attest", signer) {
		return nil
	}
	return fmt.Errorf("user not permitted to attest for signerName %q", signer)
}

func attested(bundle kind.Object) []any {
	return []any{bundle["spec"], rule.Of(bundle).At("metadata").Without("finalizers", "ownerReferences", "managedFields")}
}
