// Package traits names the ways in which the reference treats one kind differently from another. Handlers
// ask a kind for a trait, and never which kind it is. A kind that a program declares has none of them.
package traits

import (
	"cmp"
	"context"
	"strings"
)

// Traits are those of one kind.
type Traits struct {
	// GoPackage is the package of the kind's Go type in the reference, which some errors name. Empty means that it has none.
	GoPackage string
	// Protobuf and StrategicMerge say that the kind takes that encoding and that patch.
	Protobuf, StrategicMerge bool
	// TypeImplied lets a body leave out apiVersion and kind, and leaves them out of the items of a list.
	TypeImplied bool
	// RoundTrips says that each change to an object is followed by a round trip through its Go type. Otherwise
	// unknown fields last until the object is stored, so that admission sees them and a stray null is refused.
	RoundTrips bool
	// FixedSchema says that a stored object reads back as it was written, and that conversion calls nobody.
	FixedSchema bool
	// StatusWritesMetadata lets a write to the status change labels, annotations and the like.
	StatusWritesMetadata bool
	// FinalizerDomains refuses a finalizer whose name has no domain.
	FinalizerDomains bool
	// WarnsOnlyIfValid drops the warnings of a validation that fails.
	WarnsOnlyIfValid bool
	// ListsCausesOnce drops the repeats among the causes of a refusal since 1.35. Other kinds do so only for the metadata of a creation.
	ListsCausesOnce bool
	// FormerAPIVersion is one that is not served, but in which a body may still come, with the same fields.
	FormerAPIVersion string
	// ValidatesScale checks a Scale as an object of its own, and reads absent replicas as zero.
	ValidatesScale bool
	// UpdateChecks says how the kind checks the metadata of an update, and StatusChecks that of a write to the status.
	UpdateChecks, StatusChecks MetadataCheck
	// NamesKnownFields lists the fields that can be selected when it refuses another, if the kind adds none to them.
	NamesKnownFields bool
	// HidesDefinitions keeps a CustomResourceDefinition from being served at one of the kind's group versions.
	HidesDefinitions bool
	// AlsoInFront says that a server in front of this one has the kind too, so an owner of this kind may be there.
	AlsoInFront bool
	// KeyPrefix is the folder of the kind's objects in the reference's etcd, which one error shows. Empty means the plural.
	KeyPrefix string
	// StatusCreates lets a write to the status make a missing object, if the kind lets an update do so.
	StatusCreates bool
	// CollectionSkipsBeforeDelete leaves the kind's BeforeDelete out of the deletion of a collection.
	CollectionSkipsBeforeDelete bool
	// EmptyCountsIn names a top-level field, such as spec. An empty list or map below it is stored as absent, as
	// everywhere. But the kind's Default sees it, and an update that sends one raises the generation.
	EmptyCountsIn string
	// ValidatesEmpty names a top-level map that the kind's Validate sees even if it is empty, although it is stored as absent.
	ValidatesEmpty string
	// NullBytesIn names a top-level map of bytes in which a null reads back as "", but is stored differently. So a
	// write that has one is never without effect, and neither is the next.
	NullBytesIn string
	// StoredInProtobuf says that the reference stores the kind in protobuf, so that its JSON may be as large as a request.
	StoredInProtobuf bool

	// Redefinable says that a stored definition declares the kind, so that it can change or go while a server runs.
	Redefinable bool
	// ExtensionRoutes answers as the reference's handler of custom resources does, in routing, discovery and errors.
	ExtensionRoutes bool

	// StatusOnUpdate lets a write to the object itself change the status, although that is a subresource.
	StatusOnUpdate bool
	// DryRunClaimsNothing does not refuse a dry run for a claim that another object holds, unless the kind's own functions do.
	DryRunClaimsNothing bool
	// Computed gives the objects of a kind that stores none, and can only be read.
	Computed func(ctx context.Context) []map[string]any

	// Uncollected keeps the garbage collector from the kind's objects.
	Uncollected bool
	// DeletedFirst has a namespace delete these objects, and wait for them, before any other.
	DeletedFirst bool
	// Unowned gives, by subresource, the fields that a write neither owns nor conflicts over, as paths like
	// "metadata.labels". For a subresource that it does not list, that is the status or, on the status, the spec.
	Unowned map[string][]string
}

// A MetadataCheck is what a kind adds to the checks that the metadata of every update gets. Clients see the causes of both.
type MetadataCheck int

const (
	// AgainstOld compares the metadata with the stored one.
	AgainstOld MetadataCheck = iota
	// AsNew checks it as that of a creation.
	AsNew
	// NotAgain adds nothing.
	NotAgain
)

// BuiltIn returns the traits that all of the reference's own kinds in a group have, added to some others.
func BuiltIn(group string, t Traits) Traits {
	t.GoPackage, _, _ = strings.Cut(cmp.Or(group, "core"), ".")
	t.Protobuf, t.StrategicMerge, t.TypeImplied, t.RoundTrips, t.FixedSchema = true, true, true, true, true
	t.StatusWritesMetadata, t.FinalizerDomains, t.WarnsOnlyIfValid, t.ValidatesScale, t.StoredInProtobuf = true, true, true, true, true
	t.ListsCausesOnce = t.GoPackage != "apiextensions" && t.GoPackage != "apiregistration"
	t.StatusCreates, t.NamesKnownFields, t.HidesDefinitions, t.AlsoInFront = true, true, true, true
	return t
}

// Custom returns the traits of a kind that a CustomResourceDefinition declares.
func Custom() Traits { return Traits{Redefinable: true, ExtensionRoutes: true} }

// StatusOwnsNoMetadata returns the traits of a kind whose status writes own neither spec nor metadata.
func StatusOwnsNoMetadata() Traits {
	return Traits{Unowned: map[string][]string{"status": {"spec", "metadata"}}}
}
