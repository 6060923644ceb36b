// Package reply negotiates and encodes replies, in JSON, YAML and protobuf.
package reply

import (
	"net/http"

	"github.com/munnerz/goautoneg"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/engine/status"
)

// The shapes in which a client may ask for objects, besides their own.
const (
	AsTable        = "Table"
	AsMetadata     = "PartialObjectMetadata"
	AsMetadataList = "PartialObjectMetadataList"
)

// A Form is how a client wants its reply.
type Form struct {
	Media body.Media
	// As is empty for the object itself. Otherwise MetaVersion is its apiVersion.
	As, MetaVersion string
	// Include is what a table's row holds of its object.
	Include metav1.IncludeObjectPolicy
	Pretty  bool
}

// An Offer says which forms a reply has besides the object itself in JSON and YAML.
type Offer struct{ Protobuf, Metadata, Table bool }

// Negotiate picks a form from an Accept header.
func Negotiate(accept string, offer Offer) (Form, error) {
	switch accept {
	case "", "application/json", "application/json, */*", "*/*":
		return Form{Media: body.JSON}, nil
	}
	for _, clause := range goautoneg.ParseAccept(accept) {
		if f, ok := formOf(clause, offer); ok {
			return f, nil
		}
	}
	return Form{Media: body.JSON}, NotAcceptable("only the following media types are accepted: " + body.AllMedia)
}

func formOf(clause goautoneg.Accept, offer Offer) (Form, bool) {
	f := Form{Media: body.Media(clause.Type + "/" + clause.SubType), As: clause.Params["as"], Pretty: clause.Params["pretty"] == "1"}
	switch f.Media {
	case "*/*", "application/*":
		f.Media = body.JSON
	case body.JSON, body.YAML, body.Protobuf:
	default:
		return f, false
	}
	if stream := clause.Params["stream"]; stream != "" && stream != "watch" {
		return f, false
	}
	group, version := clause.Params["g"], clause.Params["v"]
	if f.As == "" && group == "" && version == "" {
		return f, offer.Protobuf || f.Media != body.Protobuf
	}
	if group != metav1.GroupName || version != "v1" && version != "v1beta1" {
		return f, false
	}
	f.MetaVersion = group + "/" + version
	return f, (f.As == AsMetadata || f.As == AsMetadataList) && offer.Metadata || f.As == AsTable && offer.Table && f.Media != body.Protobuf
}

// NotAcceptable returns a 406.
func NotAcceptable(message string) error {
	return status.New(http.StatusNotAcceptable, metav1.StatusReasonNotAcceptable, message)
}
