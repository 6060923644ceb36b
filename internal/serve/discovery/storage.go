package discovery

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/engine/registry"
)

// storedAsBeta returns the version that the reference stores a built-in kind at, if that is not one that it serves.
// For the most part that is so in the release in which the kind became GA.
func storedAsBeta(name string) (version string, releases release.Span) {
	switch name {
	case "CustomResourceDefinition":
		return "v1beta1", release.Span{}
	case "VolumeAttributesClass":
		return "v1beta1", release.Until(34)
	case "DeviceClass", "ResourceClaim", "ResourceClaimTemplate", "ResourceSlice":
		return "v1beta2", release.Until(34)
	case "MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding":
		return "v1beta1", release.Until(36)
	case "ClusterTrustBundle", "PodCertificateRequest", "StorageVersionMigration":
		return "v1beta1", release.Until(37)
	case "DeviceTaintRule":
		return "v1beta2", release.Until(37)
	}
	return "", release.Span{}
}

// storageVersionHash returns a token that changes when a kind's objects are stored at another version.
func storageVersionHash(c *registry.Catalog, k *kind.Kind) string {
	if k.StoredAs != "" {
		plural, group, _ := strings.Cut(k.StoredAs, ".")
		if i := slices.IndexFunc(c.Static, func(o *kind.Kind) bool { return o.Plural == plural && o.Group == group }); i >= 0 {
			k = c.Static[i]
		}
	}
	version := cmp.Or(k.StorageVersion, k.Versions[0].Name)
	if beta, releases := storedAsBeta(k.Name); beta != "" && k.Traits.GoPackage != "" && c.Release.In(releases) {
		version = beta
	}
	sum := sha256.Sum256([]byte(k.Group + "/" + version + "/" + k.Name))
	return base64.StdEncoding.EncodeToString(sum[:8])
}
