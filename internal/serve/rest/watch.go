package rest

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/status"
	"github.com/coracle-k8s/coracle/internal/serve/reply"
	"github.com/coracle-k8s/coracle/storage"
)

const (
	// A watch without a timeout of its own lasts between one and two of these, so that clients do not all return at once.
	watchLife = 30 * time.Minute
	// watchWriteTimeout is how long a client may take over one write before its watch is cut.
	watchWriteTimeout = time.Minute
	// eventBatch is how much a watcher gathers, when it is behind, before it writes. Its initial events go in parts as large as a list's.
	eventBatch = 64 << 10
)

func (c *call) watch() error {
	q, err := c.listOptions()
	if err != nil {
		return err
	}
	contentType, err := c.form.StreamType()
	if err != nil {
		return err
	}
	life := watchLife + rand.N(watchLife)
	if seconds, _ := number(c.Query, "timeoutSeconds"); seconds != nil && *seconds != 0 {
		life = time.Duration(max(min(*seconds, 1<<31), -1)) * time.Second
	}
	w, err := c.engine.Watch(c.r.Context(), q)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(c.r.Context(), life)
	defer cancel()
	c.w.Header().Set("Content-Type", contentType)
	c.w.WriteHeader(http.StatusOK)

	s := &stream{w: c.w, control: http.NewResponseController(c.w), encoder: reply.Encoder{Form: c.form, View: w.View()}, unflushed: true}
	s.buffer = reply.Buffer{Limit: reply.SpillSize, Out: s}
	if c.r.TLS != nil { // a client in this process may live in virtual time, where nothing should take any
		s.pace = &pace{flushes: c.flushes, before: c.flushes.Load()}
	}
	s.cutoff = NewCutoff(s.control)
	defer s.cutoff.Release()
	if err := run(ctx, w, s); err != nil {
		failure := status.Of(err)
		b := s.pending()
		if data, err := s.encoder.ErrorEvent(b.Data, &failure); err == nil {
			b.Data = data
		}
	}
	_ = s.Flush() // the client has gone
	return nil
}

// A SinkWrapper stands between a watch and its client. The context ends with the watch.
type SinkWrapper func(ctx context.Context, next engine.Sink) engine.Sink

type sinkWrappersKey struct{}

// WrapSink returns a context for a request whose events, if it is a watch, pass through a wrapper.
func WrapSink(ctx context.Context, wrap SinkWrapper) context.Context {
	earlier, _ := ctx.Value(sinkWrappersKey{}).([]SinkWrapper)
	return context.WithValue(ctx, sinkWrappersKey{}, append(slices.Clip(earlier), wrap))
}

// run runs a watch. If a middleware ends it with an API error as the cause, that is the last event.
func run(ctx context.Context, w *engine.Watch, sink engine.Sink) error {
	wrappers, _ := ctx.Value(sinkWrappersKey{}).([]SinkWrapper)
	for _, wrap := range wrappers {
		sink = wrap(ctx, sink)
	}
	err := w.Run(ctx, sink)
	if errors.Is(err, storage.ErrClosed) {
		err = nil // the client watches again, perhaps on another replica
	}
	if cause, ok := errors.AsType[*apierrors.StatusError](context.Cause(ctx)); ok && err == nil {
		return cause
	}
	return err
}

// A stream is a watch's engine.Sink. It has a buffer only while it has events to send.
type stream struct {
	w         http.ResponseWriter
	control   *http.ResponseController
	encoder   reply.Encoder
	cutoff    *Cutoff
	pace      *pace // nil for no waiting
	buffer    reply.Buffer
	pooled    *[]byte // that the buffer's Data came from, or nil
	unflushed bool
}

func (s *stream) pending() *reply.Buffer {
	if s.pooled == nil {
		s.pooled = buffers.Get().(*[]byte)
		s.buffer.Data, s.unflushed = *s.pooled, true
	}
	return &s.buffer
}

// Gather does not end early, as its pause is brief and a plain sleep costs least.
func (s *stream) Gather(context.Context) {
	if s.pace != nil {
		time.Sleep(s.pace.pause())
	}
}

func (s *stream) Event(eventType watch.EventType, it engine.Item) error {
	return s.encoder.Event(s.pending(), eventType, it)
}

func (s *stream) Bookmark(revision int64, endsInitial bool) error {
	return s.encoder.Bookmark(s.pending(), revision, endsInitial)
}

// Write sends what the buffer passes on. A large event comes in several parts.
func (s *stream) Write(data []byte) (int, error) {
	s.cutoff.After(watchWriteTimeout)
	defer s.cutoff.Cancel()
	return s.w.Write(data)
}

func (s *stream) Flush() error {
	if !s.unflushed {
		return nil
	}
	if s.pace != nil {
		s.pace.flushed()
	}
	err := s.pending().Flush()
	release(s.pooled, s.buffer.Data)
	s.buffer.Data, s.buffer.Limit, s.pooled, s.unflushed = nil, eventBatch, nil, false
	if err != nil {
		return err
	}
	s.cutoff.After(watchWriteTimeout)
	defer s.cutoff.Cancel()
	return s.control.Flush()
}
