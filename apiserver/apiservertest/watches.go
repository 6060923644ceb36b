package apiservertest

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/coracle-k8s/coracle/auth"
	"github.com/coracle-k8s/coracle/internal/engine/body"
	"github.com/coracle-k8s/coracle/internal/serve/reply"
)

// HoldEvents keeps events from the chosen watches, open or to come, until the fault is
// stopped: their caches go stale. An informer that starts or relists still fills its cache.
//
// Events stay in order. With a Name or a Namespace, a watch is
// held from the first event of such an object, with all that follow.
func (e *Env) HoldEvents(m Match) *Fault {
	e.t.Helper()
	e.must(e.checkWatchMatch(m))
	return e.faults.add(&Fault{match: m})
}

// CutWatches ends the chosen watches that are open now. Their clients resume from the last event that they got.
func (e *Env) CutWatches(m Match) *Fault {
	e.t.Helper()
	e.must(e.checkWatchMatch(m))
	return e.faults.cut(m, errCut)
}

// ExpireHistory forgets the past changes of the Resource, or of all if there is none, and ends the chosen
// watches with 410 Gone. Their clients must list again, and never get the events that were held back.
func (e *Env) ExpireHistory(m Match) *Fault {
	e.t.Helper()
	e.must(e.checkWatchMatch(m))
	e.must(e.expire(m.Resource))
	return e.faults.cut(m, errExpired)
}

// expire forgets the history of a resource. A name without a group stands for that resource in every group.
func (e *Env) expire(resource string) error {
	if resource == "" {
		return e.server.ExpireHistory()
	}
	resources, _, err := e.discover()
	if err != nil {
		return err
	}
	var names []string
	for _, r := range resources {
		if r.subresource == "" && r.isNamed(resource) {
			names = append(names, strings.TrimSuffix(r.resource+"."+r.group, "."))
		}
	}
	if len(names) == 0 {
		names = []string{resource} // for the error
	}
	return e.server.ExpireHistory(names...)
}

var (
	errCut     = errors.New("the watch was cut")
	errExpired = errors.New("the watch has expired")
)

// A stream is an open watch, as the writer of its reply. It has no Unwrap, so the
// server can set no deadline on it, and does not take a held watch for a stalled client.
type stream struct {
	http.ResponseWriter
	faults *faults
	what   *auth.Request
	ctx    context.Context
	end    context.CancelCauseFunc

	streaming bool // whether the reply is a 200
	initial   bool // whether the initial events are still being sent
	// holds says, for each fault that has counted this watch, whether it chose it. It is guarded by faults.mu.
	holds  map[*Fault]bool
	unsent bytes.Buffer // the start of an event, as a large one is written in parts
}

func (fs *faults) cut(m Match, cause error) *Fault {
	f := &Fault{faults: fs, match: m}
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for _, s := range fs.streams {
		if s.ctx.Err() == nil && m.coversWatch(s.what) && f.choose() {
			s.end(cause)
		}
	}
	return f
}

func (fs *faults) serveWatch(w http.ResponseWriter, r *http.Request, what *auth.Request, next http.Handler) {
	s := &stream{ResponseWriter: w, faults: fs, what: what, holds: map[*Fault]bool{}}
	s.initial = listsFirst(r)
	s.ctx, s.end = context.WithCancelCause(r.Context())
	defer s.end(nil)
	fs.mu.Lock()
	fs.streams = append(fs.streams, s)
	fs.mu.Unlock()
	defer func() {
		fs.mu.Lock()
		defer fs.mu.Unlock()
		fs.streams = slices.DeleteFunc(fs.streams, func(other *stream) bool { return other == s })
	}()

	next.ServeHTTP(s, r.WithContext(s.ctx))
	if s.streaming && errors.Is(context.Cause(s.ctx), errExpired) {
		encoder := reply.Encoder{Form: reply.Form{Media: body.JSON}}
		if s.isProtobuf() {
			encoder.Media = body.Protobuf
		}
		if event, err := encoder.ErrorEvent(nil, &apierrors.NewResourceExpired("too old resource version").ErrStatus); err == nil {
			_, _ = w.Write(event) // it fails only if the client has gone
		}
	}
}

// listsFirst reports whether a watch is an informer's substitute for a list.
func listsFirst(r *http.Request) bool {
	query := r.URL.Query()
	return query.Get("sendInitialEvents") == "true" && query.Get("allowWatchBookmarks") == "true"
}

func (s *stream) isProtobuf() bool {
	return strings.HasPrefix(s.Header().Get("Content-Type"), string(body.Protobuf))
}

func (s *stream) WriteHeader(code int) {
	s.streaming = code == http.StatusOK
	s.ResponseWriter.WriteHeader(code)
	if s.streaming {
		s.Flush() // the client must know that its watch is open, even if the first event is held
	}
}

// Write passes on whole events, and waits while a fault holds one. Those behind them stay in the server's log.
func (s *stream) Write(data []byte) (int, error) {
	if !s.streaming {
		return s.ResponseWriter.Write(data)
	}
	s.unsent.Write(data)
	for size := s.eventSize(); size > 0; size = s.eventSize() {
		event := s.unsent.Next(size)
		if s.initial {
			s.initial = !bytes.Contains(event, []byte(metav1.InitialEventsAnnotationKey))
		} else {
			s.await(event)
		}
		if err := s.ctx.Err(); err != nil {
			s.unsent.Reset()
			return 0, err
		}
		if _, err := s.ResponseWriter.Write(event); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

func (s *stream) Flush() { _ = http.NewResponseController(s.ResponseWriter).Flush() } // if it fails, so does the next write

// lengthSize is the size of the length in front of each event in protobuf. In JSON an event is a line.
const lengthSize = 4

// eventSize is the size of the first unsent event, or zero until all of it has been written.
func (s *stream) eventSize() int {
	events := s.unsent.Bytes()
	if !s.isProtobuf() {
		return bytes.IndexByte(events, '\n') + 1
	}
	if len(events) < lengthSize || len(events) < lengthSize+int(binary.BigEndian.Uint32(events)) {
		return 0
	}
	return lengthSize + int(binary.BigEndian.Uint32(events))
}

// await returns when no fault holds an event back, or the watch has ended.
func (s *stream) await(event []byte) {
	for f := s.holder(event); f != nil && s.ctx.Err() == nil; f = s.holder(event) {
		s.Flush()
		select {
		case <-f.stopped:
		case <-s.ctx.Done():
		}
	}
}

func (s *stream) holder(event []byte) *Fault {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	for _, f := range s.faults.active {
		if f.act != nil || !f.match.coversWatch(s.what) || !s.isAbout(event, &f.match) {
			continue
		}
		if _, counted := s.holds[f]; !counted {
			s.holds[f] = f.choose()
		}
		if s.holds[f] {
			return f
		}
	}
	return nil
}

// isAbout reports whether an event's object has a Match's namespace and name. One that cannot be parsed has neither.
func (s *stream) isAbout(event []byte, m *Match) bool {
	if m.Namespace == "" && m.Name == "" {
		return true
	}
	var parsed metav1.WatchEvent
	sent := body.Body{Media: body.JSON}
	if s.isProtobuf() {
		sent.Media = body.Protobuf
		_ = parsed.Unmarshal(event[min(lengthSize, len(event)):])
	} else {
		_ = json.Unmarshal(event, &parsed)
	}
	sent.Data = parsed.Object.Raw
	namespace, name := identify(sent)
	return matches(m.Namespace, namespace) && matches(m.Name, name)
}
