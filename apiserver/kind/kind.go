// Package kind describes a kind of object that a server serves. A
// CustomResourceDefinition compiles into a [Kind], and a built-in kind is
// written as one; so can a program's own.
package kind

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/coracle-k8s/coracle/admission"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/traits"
)

// An Object is an API object as decoded JSON: its values are nil, bool, string,
// int64, float64, []any and map[string]any.
type Object = map[string]any

// A Kind declares what sets one kind of object apart. Name, Plural and Versions
// are required. A Kind must not change once a server has it.
type Kind struct {
	Group      string // empty is the core group
	Name       string // such as "Widget"
	Plural     string // such as "widgets"
	Singular   string // empty means Name in lower case
	ListName   string // empty means Name followed by "List"
	ShortNames []string
	Categories []string
	Namespaced bool

	// Versions are the versions that are served or stored.
	Versions []Version
	// StorageVersion names the version that is stored. Empty means the first.
	StorageVersion string
	// StoredAs names another kind's resource, such as "events", whose objects this
	// kind shows under its own names. Convert translates between the two.
	StoredAs string

	// ValidateName lists what is wrong with a name, or with a prefix of generated
	// names. Nil asks for a DNS subdomain.
	ValidateName func(name string, prefix bool) []string
	// CreateOnUpdate lets a PUT make a missing object.
	CreateOnUpdate bool
	// UnconditionalUpdate lets a PUT leave out the resourceVersion.
	UnconditionalUpdate bool
	// NoGeneration leaves metadata.generation to Prepare. Otherwise it starts at 1, and
	// rises with each change outside metadata and outside a status that is a subresource.
	NoGeneration bool
	// StatusOnCreate keeps the status of a new object although status is a subresource.
	StatusOnCreate bool
	// ReturnDeleted answers a deletion with the object instead of a Status.
	ReturnDeleted bool
	// NoDeleteCollection refuses to delete a whole collection.
	NoDeleteCollection bool
	// PlainFinalizers lets a kind with a Codec have finalizers whose names have no domain.
	PlainFinalizers bool
	// Claims lists what an object holds alone, such as an address. A write that claims what another
	// object holds is refused with 409, even across replicas. The Request's Claimed tells what is taken.
	Claims func(object Object) []string
	// TTL is how long an object lasts after it was last written. Zero means for ever.
	// Expiry asks no plugin, heeds no finalizer, and calls neither BeforeDelete nor AfterWrite.
	TTL time.Duration

	// Default fills in absent fields. It is called on every decoded, patched or mutated
	// object, and has only the Request's Object, Version and Release. Neither it nor Prepare is
	// given a value of another type than the schema says, and a whole number is an int64.
	Default func(ctx context.Context, r *Request)
	// Prepare sets the fields that the server owns, after mutating admission and after
	// the server has reset what this subresource may not change. An error ends the write.
	Prepare func(ctx context.Context, r *Request) error
	// Validate runs after Prepare, on an object that fits the schema and its rules. An update may leave a fault
	// as it is that the stored object has too, so a rule about who may write belongs in an admission plugin.
	Validate func(ctx context.Context, r *Request) field.ErrorList
	// Convert translates objects between versions. Nil changes only their apiVersion.
	Convert func(ctx context.Context, c *Conversion) error
	// BeforeDelete may refuse a deletion, or give the object time to end.
	BeforeDelete func(ctx context.Context, d *Deletion) error
	// Held reports whether something besides metadata.finalizers keeps a deleted object.
	Held func(object Object) bool
	// AfterWrite is called between a commit and its reply, so what it writes is in force when the client
	// goes on. The Request's Object has the new resourceVersion, and is nil if the object is gone. A server's
	// calls for one object come one at a time, in the order of the commits. If an earlier one is still running,
	// a write waits for its own up to five seconds, and a write from within an AfterWrite does not wait.
	AfterWrite func(ctx context.Context, r *Request)
	// Review makes this a kind that is only created, and answered instead of stored.
	// It is called after admission, and changes the Request's Object into the answer.
	Review func(ctx context.Context, r *Request) error

	// Err is set by a function that could not make the kind. A server does not start with it, and reports the error.
	Err error

	// Plugins are admission plugins that come with the kind.
	Plugins []admission.Named
	// Objects are created when the server starts, if they are missing.
	Objects []Object
	// Releases are the releases of Kubernetes that have the kind. A program's own kinds leave them empty, which means all.
	Releases release.Span
	// Adjust changes a copy of the declaration to what it is in a release. A program's own kinds leave it nil.
	Adjust func(k *Kind, r release.Release)
	// Traits are the quirks of a kind that the reference has too. A program's own kinds leave them empty.
	Traits traits.Traits
	// Part is what a kind of Coracle's own brings to a server: its built-in plugins and controllers.
	Part Part
}

// A Part adds plugins, controllers and routes to a server. Only Coracle makes them. A server takes
// each once, however many of its kinds bring it.
type Part interface{ sealed() }
