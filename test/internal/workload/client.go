// Package workload holds what bench and stress share: a cheap client, the
// Widget custom resource and readings from /proc.
package workload

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/coracle-k8s/coracle/test/internal/launch"
)

// Content types of request bodies.
const (
	JSON           = "application/json"
	YAML           = "application/yaml"
	Protobuf       = "application/vnd.kubernetes.protobuf"
	MergePatch     = "application/merge-patch+json"
	StrategicPatch = "application/strategic-merge-patch+json"
	JSONPatch      = "application/json-patch+json"
	ApplyPatch     = "application/apply-patch+yaml"
)

// Request is one API call. Type is the content type of Body.
type Request struct {
	Method, Path, Type string
	Body               []byte
}

// Get, Post, Put, Patch and Delete build the common requests.
func Get(path string) Request                { return Request{"GET", path, "", nil} }
func Post(path string, body []byte) Request  { return Request{"POST", path, JSON, body} }
func Put(path string, body []byte) Request   { return Request{"PUT", path, JSON, body} }
func Patch(path string, body []byte) Request { return Request{"PATCH", path, MergePatch, body} }
func Delete(path string) Request             { return Request{"DELETE", path, "", nil} }

// StatusError is an answer that is not a success.
type StatusError struct {
	Code int
	Text string
}

func (e *StatusError) Error() string { return fmt.Sprintf("HTTP %d %s", e.Code, e.Text) }

// Code is the HTTP status behind err, or 0 if the server gave none.
func Code(err error) int {
	if status, ok := errors.AsType[*StatusError](err); ok {
		return status.Code
	}
	return 0
}

// Client is admin on one HTTP/2 connection, for one goroutine at a time. The
// bytes it returns are valid until its next call.
type Client struct {
	Transport *http.Transport
	// Accept is the encoding of the answers: JSON, unless it is set to Protobuf.
	Accept string
	url    string
	answer bytes.Buffer
}

// NewClient returns a client of s that connects on first use.
func NewClient(s *launch.Server) *Client {
	return &Client{Transport: s.Client().Transport.(*http.Transport), Accept: JSON, url: s.URL}
}

// Close drops the connection.
func (c *Client) Close() { c.Transport.CloseIdleConnections() }

// Open sends r and leaves the answer unread.
func (c *Client) Open(ctx context.Context, r Request) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, r.Method, c.url+r.Path, bytes.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	req.Header = http.Header{"Authorization": {"Bearer admin"}, "Accept": {c.Accept}, "User-Agent": {"acceptance"}}
	if r.Type != "" {
		req.Header.Set("Content-Type", r.Type)
	}
	resp, err := c.Transport.RoundTrip(req)
	if err != nil {
		return nil, fmt.Errorf("%s %.120s: %w", r.Method, r.Path, err)
	}
	return resp, nil
}

// Do sends r and returns the answer, with a StatusError unless its code is want.
func (c *Client) Do(ctx context.Context, r Request, want int) ([]byte, error) {
	resp, err := c.Open(ctx, r)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	c.answer.Reset()
	if _, err := c.answer.ReadFrom(resp.Body); err != nil {
		return nil, fmt.Errorf("%s %.120s: %w", r.Method, r.Path, err)
	}
	if resp.StatusCode != want {
		return c.answer.Bytes(), unexpected(r, resp.StatusCode, c.answer.Bytes())
	}
	return c.answer.Bytes(), nil
}

// Watch is Stream for the changes to a collection after revision from.
func (c *Client) Watch(ctx context.Context, path string, from uint64, opened func(), each func([]byte) error) error {
	return c.Stream(ctx, WatchRequest(path, from), opened, each)
}

// Stream passes each event of a watch, as a line of JSON or a protobuf message, to each.
// It returns the first error of each, or nil once the server ends the stream.
// opened, if not nil, is called when the server has accepted the watch.
func (c *Client) Stream(ctx context.Context, r Request, opened func(), each func([]byte) error) error {
	resp, err := c.Open(ctx, r)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		answer, _ := io.ReadAll(io.LimitReader(resp.Body, 1000))
		return unexpected(r, resp.StatusCode, answer)
	}
	if opened != nil {
		opened()
	}
	events := bufio.NewScanner(resp.Body)
	events.Buffer(make([]byte, 64<<10), 4<<20)
	if c.Accept == Protobuf {
		events.Split(scanFrames)
	}
	for events.Scan() && events.Err() == nil { // after an error, the last line may be cut short
		if err := each(events.Bytes()); err != nil {
			return err
		}
	}
	return events.Err()
}

// scanFrames splits a watch in protobuf, where four bytes of length come before each event.
func scanFrames(data []byte, _ bool) (advance int, event []byte, err error) {
	if len(data) < 4 {
		return 0, nil, nil
	}
	end := 4 + int(binary.BigEndian.Uint32(data))
	if len(data) < end {
		return 0, nil, nil
	}
	return end, data[4:end], nil
}

// WatchRequest asks for the changes to a collection after revision from.
func WatchRequest(path string, from uint64) Request {
	return Get(fmt.Sprintf("%s?watch=true&resourceVersion=%d", path, from))
}

func unexpected(r Request, code int, answer []byte) error {
	return &StatusError{code, fmt.Sprintf("to %s %.120s: %.300s", r.Method, r.Path, bytes.TrimSpace(answer))}
}
