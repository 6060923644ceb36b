// Package wire reads request bodies and writes replies, in JSON, YAML and protobuf.
package wire

import (
	"mime"
	"net/http"
	"strings"

	"github.com/munnerz/goautoneg"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/engine/status"
)

// A Media is a media type.
type Media string

// The media types of objects.
const (
	JSON     Media = "application/json"
	YAML     Media = "application/yaml"
	Protobuf Media = "application/vnd.kubernetes.protobuf"
)

const allMedia = string(JSON + ", " + YAML + ", " + Protobuf)

// The shapes in which a client may ask for objects, besides their own.
const (
	AsTable        = "Table"
	AsMetadata     = "PartialObjectMetadata"
	AsMetadataList = "PartialObjectMetadataList"
)

// A Form is how a client wants its reply.
type Form struct {
	Media Media
	// As is empty for the object itself. Otherwise MetaVersion is its apiVersion.
	As, MetaVersion string
	// Include is what a table's row holds of its object.
	Include metav1.IncludeObjectPolicy
	Pretty  bool
}

// An Offer says which forms a path has besides JSON, YAML and metadata.
type Offer struct{ Protobuf, Table bool }

// Negotiate picks a form from an Accept header.
func Negotiate(accept string, offer Offer) (Form, error) {
	switch accept {
	case "", "application/json", "application/json, */*", "*/*":
		return Form{Media: JSON}, nil
	}
	for _, clause := range goautoneg.ParseAccept(accept) {
		if f, ok := formOf(clause, offer); ok {
			return f, nil
		}
	}
	return Form{Media: JSON}, NotAcceptable("only the following media types are accepted: " + allMedia)
}

func formOf(clause goautoneg.Accept, offer Offer) (Form, bool) {
	f := Form{Media: Media(clause.Type + "/" + clause.SubType), As: clause.Params["as"], Pretty: clause.Params["pretty"] == "1"}
	switch f.Media {
	case "*/*", "application/*":
		f.Media = JSON
	case JSON, YAML, Protobuf:
	default:
		return f, false
	}
	if stream := clause.Params["stream"]; stream != "" && stream != "watch" {
		return f, false
	}
	group, version := clause.Params["g"], clause.Params["v"]
	if f.As == "" && group == "" && version == "" {
		return f, offer.Protobuf || f.Media != Protobuf
	}
	if group != metav1.GroupName || version != "v1" && version != "v1beta1" {
		return f, false
	}
	f.MetaVersion = group + "/" + version
	return f, f.As == AsMetadata || f.As == AsMetadataList || f.As == AsTable && offer.Table && f.Media != Protobuf
}

// NotAcceptable returns a 406.
func NotAcceptable(message string) error {
	return status.New(http.StatusNotAcceptable, metav1.StatusReasonNotAcceptable, message)
}

// Unsupported returns the 415 that lists the accepted media types.
func Unsupported(accepted ...string) *apierrors.StatusError {
	return status.New(http.StatusUnsupportedMediaType, metav1.StatusReasonUnsupportedMediaType,
		"the body of the request was in an unknown format - accepted media types include: "+strings.Join(accepted, ", "))
}

// MediaOf reads the Content-Type of a request with an object.
func MediaOf(contentType string) (Media, error) {
	if strings.ContainsAny(contentType, "; ") || strings.ToLower(contentType) != contentType {
		if parsed, _, err := mime.ParseMediaType(contentType); err == nil {
			contentType = parsed
		}
	}
	switch media := Media(contentType); media {
	case "":
		return JSON, nil
	case JSON, YAML, Protobuf:
		return media, nil
	}
	return "", Unsupported(allMedia)
}
