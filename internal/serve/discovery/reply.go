package discovery

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/munnerz/goautoneg"
	"sigs.k8s.io/yaml"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/internal/serve/reply"
)

// A Reply is a document that is ready to send.
type Reply struct {
	ContentType string
	Body        []byte
	Hash        string
}

// NewReply hashes a document.
func NewReply(contentType string, body []byte) *Reply {
	return &Reply{ContentType: contentType, Body: body, Hash: fmt.Sprintf("%X", sha256.Sum256(body))}
}

// ServeHTTP sends the document, or 304 to a client that has it.
func (document *Reply) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h, etag := w.Header(), `"`+document.Hash+`"`
	h.Set("Etag", etag)
	h.Set("Vary", "Accept")
	if strings.Contains(r.Header.Get("If-None-Match"), etag) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	h.Set("Content-Type", document.ContentType)
	h.Set("Content-Length", strconv.Itoa(len(document.Body)))
	_, _ = w.Write(document.Body) // the client has gone
}

const (
	mediaJSON     = string(body.JSON)
	mediaYAML     = string(body.YAML)
	mediaProtobuf = string(body.Protobuf)

	aggregatedParameters = ";g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"
)

// A format is a way to write a document.
type format struct {
	media      string
	aggregated bool
}

// negotiate picks a format. As on the reference, the aggregated form wins wherever the client lists it.
func negotiate(accept string, canAggregate bool) (chosen format, ok bool) {
	if accept == "" {
		return format{media: mediaJSON}, true
	}
	for _, clause := range goautoneg.ParseAccept(accept) {
		media, p := clause.Type+"/"+clause.SubType, clause.Params
		switch media {
		case "*/*", "application/*":
			media = mediaJSON
		case mediaJSON, mediaYAML, mediaProtobuf:
		default:
			continue
		}
		if canAggregate && media != mediaProtobuf && p["g"] == "apidiscovery.k8s.io" && p["v"] == "v2" && p["as"] == "APIGroupDiscoveryList" {
			return format{media: media, aggregated: true}, true
		}
		if !ok && p["g"]+p["v"]+p["as"] == "" {
			chosen, ok = format{media: media}, true
		}
	}
	return chosen, ok
}

func (f format) encode(document object) (*Reply, error) {
	var body []byte
	var err error
	switch f.media {
	case mediaJSON:
		body = append(jsonx.AppendObject(nil, document), '\n')
	case mediaYAML:
		body, err = yaml.Marshal(document)
	default:
		body, err = encodeProtobuf(document)
	}
	if f.aggregated {
		f.media += aggregatedParameters
	}
	return NewReply(f.media, body), err
}

func encodeProtobuf(document object) ([]byte, error) {
	name := jsonx.String(document, "kind")
	message, err := codec.Of("meta.k8s.io/v1", name).AppendProto(nil, document)
	return reply.Enveloped(jsonx.String(document, "apiVersion"), name, message), err
}
