package kind

import (
	"context"
	"net/url"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/schema"
)

// A Version is one version of a kind.
type Version struct {
	Name string // such as "v1"
	// Unserved keeps the version for stored objects only.
	Unserved bool
	// Warning is sent with every reply, if the version is deprecated.
	Warning string
	// Releases are as those of a [Kind].
	Releases release.Span

	// Schema gives the schema by which, with its CEL rules, objects are pruned, defaulted
	// and validated. A server does not start with a faulty one. Nil keeps any field.
	Schema func() *schema.Schema
	// Codec is the Go type of a built-in kind's version. It stands in for pruning, defaults
	// and validation by the Schema, and reads and writes protobuf.
	Codec Codec

	// Status makes status a subresource: only writes to it change the status.
	Status bool
	// Scale adds the subresource scale.
	Scale *Scale
	// Subresources are those besides status and scale.
	Subresources []Subresource

	// Columns are those of the table that kubectl shows. A column Name goes before them,
	// unless one has the format "name". Nil means Name and Age.
	Columns []Column
	// RowConditions gives the conditions of an object's row in the table.
	RowConditions func(object Object) []metav1.TableRowCondition
	// Fields can be used in field selectors, besides metadata.name and metadata.namespace.
	Fields []Field
}

// A Codec is the wire format of a built-in kind's version. Only Coracle implements it, so it may gain methods.
type Codec interface {
	// Normalize makes an object, in place, what a round trip through the Go type would
	// leave, metadata included, and returns the paths of the unknown fields that it
	// dropped. A value of the wrong type is an error.
	Normalize(object Object) (unknown []string, err error)
	// DecodeProto reads a protobuf message, without its envelope, into an
	// object without apiVersion and kind.
	DecodeProto(message []byte) (Object, error)
	// AppendProto appends a normalized object's protobuf message, without an envelope.
	AppendProto(dst []byte, object Object) ([]byte, error)

	sealed()
}

// Scale says where the subresource scale finds its numbers. Paths are like ".spec.replicas".
type Scale struct {
	SpecReplicasPath   string
	StatusReplicasPath string
	// SelectorPath leads to a label selector: its text, or with a Codec also a
	// LabelSelector or a map of labels. It may be empty.
	SelectorPath string
}

// A Subresource is a path below an object. With neither Create nor Connect it is a
// view of the object, to get, update and patch, through which only Paths can change.
type Subresource struct {
	Name string
	// Paths, such as ".spec.finalizers", are what a write to the view may change. Nil
	// leaves all to the kind's Prepare. They are not kept from other writes.
	Paths []string
	// UpdateOnly serves neither get nor patch on the view.
	UpdateOnly bool
	// Releases are as those of a [Kind].
	Releases release.Span

	// Input is the kind that is posted to Create, such as Binding. Its first
	// version's Schema or Codec, and its Default and Validate apply.
	Input *Kind
	// Create answers a POST with an object or a Status, after admission. The Request's Object
	// is the input, and its Name the parent's, which need not exist.
	Create func(ctx context.Context, r *Request) (Object, error)

	// Connect answers the Verbs (get, create and so on) of a subresource that is no object, such as a log,
	// after admission: through the Request's Respond or Handle, with an error, or else with 204. An error after
	// either breaks the answer off. The Request's OldObject is the parent, and its Object the options. Like a
	// watch, such a request has no timeout: ctx ends when the client goes or the server stops.
	Connect func(ctx context.Context, r *Request) error
	Verbs   []string
	// Options is the kind that discovery shows for Connect, such as PodExecOptions.
	Options string
	// ReadOptions fills in, from a URL's parameters, the object of that kind which admission sees. Nil leaves it empty.
	ReadOptions func(query url.Values, options Object)
}

// A Column is a column of a kind's table.
type Column struct {
	Name        string
	Type        string // string (if empty), integer, number, boolean or date
	Format      string
	Description string
	Priority    int32 // above zero, only in a wide table
	// Path is the JSONPath of the value, such as ".spec.size", unless Value is set.
	Path  string
	Value func(object Object) any
	// Releases are as those of a [Kind].
	Releases release.Span
}

// A Field can be used in field selectors.
type Field struct {
	Name string // such as "spec.color"
	// Value gives the field's text. Nil reads the scalar that Name is the path of.
	Value func(object Object) string
	// Releases are as those of a [Kind].
	Releases release.Span
}
