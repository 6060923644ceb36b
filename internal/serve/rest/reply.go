package rest

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/serve/reply"
)

var (
	buffers     = sync.Pool{New: func() any { return new([]byte) }}
	compressors = sync.Pool{New: func() any {
		w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
		return w
	}}
)

// release returns a buffer to the pool. If appending to it has made the larger slice data, the pool keeps that.
func release(buffer *[]byte, data []byte) {
	if cap(data) > cap(*buffer) && cap(data) <= 4*reply.SpillSize {
		*buffer = data[:0]
	}
	buffers.Put(buffer)
}

func (c *call) negotiate() (err error) {
	offer := reply.Offer{Protobuf: c.view.Resource.Traits.Protobuf, Metadata: true, Table: c.sub == nil && c.view.Resource.Review == nil}
	if c.form, err = reply.Negotiate(c.r.Header.Get("Accept"), offer); err != nil {
		c.form, _ = reply.Negotiate(c.r.Header.Get("Accept"), reply.Offer{Protobuf: true}) // A Status has that form, whatever the kind.
		return err
	}
	if pretty := c.Query.Get("pretty"); pretty != "" {
		c.form.Pretty, _ = strconv.ParseBool(pretty) // anything else means no
	} else if agent := c.r.UserAgent(); strings.HasPrefix(agent, "curl") || strings.HasPrefix(agent, "Wget") || strings.HasPrefix(agent, "Mozilla") {
		c.form.Pretty = true
	}
	if c.form.As != reply.AsTable {
		return nil
	}
	switch c.form.Include = metav1.IncludeObjectPolicy(c.Query.Get("includeObject")); c.form.Include {
	case "", metav1.IncludeMetadata, metav1.IncludeObject, metav1.IncludeNone:
		return nil
	}
	return apierrors.NewBadRequest(fmt.Sprintf("Unable to convert to Table as requested: includeObject: Invalid value: %q: "+
		"must be 'Metadata', 'Object', 'None', or empty", c.form.Include))
}

func (c *call) reply(result *engine.Result, err error) error {
	switch {
	case err != nil:
		return err
	case result.Status != nil && result.Status.Code != 0:
		return c.send(int(result.Status.Code), result)
	case result.Created:
		return c.send(http.StatusCreated, result)
	}
	return c.send(http.StatusOK, result)
}

func (c *call) send(code int, result *engine.Result) error {
	c.outcome.Result = result
	return c.respond(code, func(b *reply.Buffer) (err error) {
		if result.Status != nil {
			status.SetHeaders(c.w.Header(), result.Status)
			b.Data, err = c.form.Status(b.Data, result.Status)
			return err
		}
		encoder := reply.Encoder{Form: c.form, View: result.View, Unshared: c.Verb != "get"}
		return encoder.Object(b, result.Item)
	})
}

// fail sends an error. That is neither a table nor metadata, so it takes the first form that the client accepts for other things.
func (c *call) fail(err error) {
	c.outcome.Err = err
	if c.form.As != "" {
		plain, _ := reply.Negotiate(c.r.Header.Get("Accept"), reply.Offer{Protobuf: c.view.Resource.Traits.Protobuf}) // or else JSON
		c.form.Media = plain.Media
	}
	s := status.Of(err)
	if c.send(int(s.Code), &engine.Result{Status: &s}) != nil {
		status.Write(c.w, err)
	}
}

func (c *call) replyPage(page *engine.Page, err error) error {
	if err != nil {
		return err
	}
	c.outcome.Page = page
	return c.respond(http.StatusOK, func(b *reply.Buffer) error {
		encoder := reply.Encoder{Form: c.form, View: page.View}
		return encoder.List(b, &page.Meta, page.Entries)
	})
}

// respond sends what encode writes. It returns an error only if nothing has been sent.
func (c *call) respond(code int, encode func(*reply.Buffer) error) error {
	pooled, out := buffers.Get().(*[]byte), &output{call: c, code: code}
	out.buffer = reply.Buffer{Data: *pooled, Limit: reply.SpillSize, Out: out}
	defer func() { release(pooled, out.buffer.Data) }()
	err := encode(&out.buffer)
	switch {
	case err == nil:
		out.finish(out.buffer.Data)
	case out.body != nil:
		panic(http.ErrAbortHandler) // too late for a Status; the client must not take a part for the whole
	}
	return err
}

// An output sends a reply, compressed if it is large and the client allows.
type output struct {
	*call
	code       int
	buffer     reply.Buffer
	body       io.Writer // nil until the headers are sent
	compressor *gzip.Writer
}

// Write sends a part of a reply that is too large for its buffer.
func (o *output) Write(data []byte) (int, error) {
	if o.body == nil {
		o.start(reply.SpillSize, false)
	}
	return o.body.Write(data)
}

// finish sends the last data. Its errors mean that the client has gone.
func (o *output) finish(data []byte) {
	if o.body == nil {
		o.start(len(data), true)
	}
	_, _ = o.body.Write(data)
	if o.compressor != nil {
		_ = o.compressor.Close()
		o.compressor.Reset(nil)
		compressors.Put(o.compressor)
	}
}

func (o *output) start(size int, whole bool) {
	header := o.w.Header()
	header["Content-Type"] = []string{string(o.form.Media)}
	o.body = o.w
	if size >= reply.SpillSize && acceptsGzip(o.r.Header.Get("Accept-Encoding")) {
		header.Set("Content-Encoding", "gzip")
		header.Add("Vary", "Accept-Encoding")
		o.compressor = compressors.Get().(*gzip.Writer)
		o.compressor.Reset(o.w)
		o.body = o.compressor
	} else if whole {
		header["Content-Length"] = []string{strconv.Itoa(size)}
	}
	o.w.WriteHeader(o.code)
}

func acceptsGzip(encodings string) bool {
	for encoding := range strings.SplitSeq(encodings, ",") {
		if strings.TrimSpace(encoding) == "gzip" {
			return true
		}
	}
	return false
}
