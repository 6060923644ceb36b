// Package peek reads a request's body ahead of the server.
package peek

import (
	"bytes"
	"io"
	"net/http"

	"github.com/coracle-k8s/coracle/internal/base/jsonx"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/object/codec"
	"github.com/coracle-k8s/coracle/internal/serve/reply"
)

// Metadata returns the metadata of the object or the merge patch in a request's body, which it leaves readable.
// A body that cannot be read or parsed has none, and is the server's to refuse.
func Metadata(r *http.Request) map[string]any {
	data, _ := io.ReadAll(io.LimitReader(r.Body, body.MaxSize+1))
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(data), r.Body))
	media, err := body.MediaOf(r.Header.Get("Content-Type"))
	if err != nil {
		media = body.JSON // a patch has a type of its own
	}
	object, _, _ := body.Body{Media: media, Data: data}.Parse(codec.Of("meta.k8s.io/v1", reply.AsMetadata))
	return jsonx.Map(object, "metadata")
}
