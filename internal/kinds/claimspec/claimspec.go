// Package claimspec holds the rules of a PersistentVolumeClaim's spec,
// which ephemeral volumes and StatefulSets have as a template.
package claimspec

import (
	"slices"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/object/declare"
	"github.com/coracle-k8s/coracle/internal/object/rule"
)

// Default fills in a spec, if there is one.
func Default(spec kind.Object) {
	declare.Fill(spec, "volumeMode", "Filesystem")
	rule.RoundUp(jsonx.Map(spec, "resources", "limits"), jsonx.Map(spec, "resources", "requests"))
}

// DefaultClaim fills in a whole claim.
func DefaultClaim(claim kind.Object) {
	Default(jsonx.Ensure(claim, "spec"))
	status := jsonx.Ensure(claim, "status")
	declare.Fill(status, "phase", "Pending")
	rule.RoundUp(jsonx.Map(status, "capacity"), jsonx.Map(status, "allocatedResources"))
}

// Validate checks a spec. Old is that of the stored claim, if there is one.
func Validate(spec, old rule.Value) {
	spec.At("accessModes").NeedFor("at least 1 access mode is required")
	AccessModes(spec.At("accessModes"))
	spec.At("selector").LabelSelector()
	if size := spec.At("resources").Entry("storage").With(spec.At("resources", "requests", "storage").V); size.Need() {
		size.PositiveQuantity()
	}
	spec.At("storageClassName").NonEmpty(rule.Subdomain)
	spec.At("volumeAttributesClassName").NonEmpty(rule.Subdomain)
	spec.At("volumeMode").OneOf("Block", "Filesystem")
	source, ref := spec.At("dataSource"), spec.At("dataSourceRef")
	dataSource(source)
	dataSource(ref)
	if !old.Has("dataSource") && !old.Has("dataSourceRef") { // an older claim may have any group
		source.At("apiGroup").NonEmpty(rule.Subdomain)
		ref.At("apiGroup").NonEmpty(rule.Subdomain)
	}
	ref.At("namespace").NonEmpty(rule.Label)
	switch {
	case !source.Set() || !ref.Set():
	case ref.At("namespace").Given():
		spec.With(source.Path()).Invalid("may not be specified when dataSourceRef.namespace is specified")
	case !source.EqualBut(ref, "namespace"):
		spec.With(source.Path()).Invalid("must match dataSourceRef")
	}
}

// AccessModes checks the access modes of a claim or a volume.
func AccessModes(modes rule.Value) {
	texts := modes.Strings()
	for _, mode := range texts {
		modes.With(mode).OneOf("ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod")
	}
	shared := func(mode string) bool { return modes.With(mode).Is("ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce") }
	if slices.Contains(texts, "ReadWriteOncePod") && slices.ContainsFunc(texts, shared) {
		modes.Forbidden("may not use ReadWriteOncePod with other access modes")
	}
}

func dataSource(source rule.Value) {
	if !source.Set() {
		return
	}
	source.NeedAll("name", "kind")
	if k := source.At("kind"); !source.At("apiGroup").Given() && !k.Is("PersistentVolumeClaim") {
		source.With(k.Str()).Invalid("must be 'PersistentVolumeClaim' when referencing the default apiGroup")
	}
}

// Warn warns of sizes that are not whole bytes.
func Warn(spec rule.Value) {
	for _, list := range []string{"requests", "limits"} {
		if size := spec.At("resources", list).Entry("storage"); size.Fractional() {
			size.Warn("fractional byte value %q is invalid, must be an integer", size.Str())
		}
	}
}
