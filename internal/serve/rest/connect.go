package rest

import (
	"cmp"
	"io"
	"net/http"

	"github.com/coracle-k8s/coracle/apiserver/kind"
	"github.com/coracle-k8s/coracle/internal/engine"
)

// connect answers a subresource that has Connect.
func (c *call) connect() error {
	options := kind.Object{}
	if c.sub.ReadOptions != nil {
		c.sub.ReadOptions(c.Query, options)
	}
	w := &engine.Write{Ref: c.ref, User: c.User}
	var out *content
	err := c.engine.Connect(c.r.Context(), w, options, func(contentType string) io.Writer {
		if out == nil {
			c.passOnRemarks(w)
			out = startContent(c.w, contentType)
		}
		return out
	})
	if out != nil {
		if err != nil {
			panic(http.ErrAbortHandler) // too late for a Status; the client must not take a part for the whole
		}
		return nil
	}
	c.passOnRemarks(w)
	if err == nil {
		c.w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// content is the body of an answer to a Connect. Each write is sent at once.
type content struct {
	w       http.ResponseWriter
	control *http.ResponseController
}

func startContent(w http.ResponseWriter, contentType string) *content {
	w.Header().Set("Content-Type", cmp.Or(contentType, "application/octet-stream"))
	w.Header().Set("X-Content-Type-Options", "nosniff") // what users wrote must not become a page in a browser
	w.WriteHeader(http.StatusOK)
	c := &content{w, http.NewResponseController(w)}
	_, _ = c.Write(nil) // it sends the header; if the client has gone, the next write says so
	return c
}

func (c *content) Write(data []byte) (int, error) {
	cutoff := NewCutoff(c.control)
	defer cutoff.Release()
	cutoff.After(watchWriteTimeout)
	n, err := c.w.Write(data)
	if err != nil {
		return n, err
	}
	return n, c.control.Flush()
}
