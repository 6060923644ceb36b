package front

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/net/websocket"
)

// maxEvent bounds what is gathered of one event. Only an extension server could send more.
const maxEvent = 64 << 20

func wantsWebSocket(r *http.Request) bool {
	return strings.EqualFold(r.Header.Get("Upgrade"), "websocket") && httpguts.HeaderValuesContainsToken(r.Header["Connection"], "upgrade")
}

// A socketWriter is the ResponseWriter of a watch that asks for a WebSocket. A reply with the code 200
// upgrades the connection, and each event in it becomes one message. Any other reply passes unchanged.
type socketWriter struct {
	http.ResponseWriter
	// request has no credentials, so that a token among its protocols is not sent back.
	request *http.Request
	cancel  context.CancelFunc // ends the watch

	closed   chan struct{}   // nil before the upgrade; closed once the connection is
	socket   *websocket.Conn // nil if the handshake has failed
	protobuf bool
	partial  []byte // the start of an event
}

// A hijacked connection is what the library gets in place of a ResponseWriter.
type hijacked struct {
	http.ResponseWriter
	conn     net.Conn
	buffered *bufio.ReadWriter
}

func (h hijacked) Hijack() (net.Conn, *bufio.ReadWriter, error) { return h.conn, h.buffered, nil }

func (w *socketWriter) WriteHeader(code int) {
	if w.closed == nil && (code != http.StatusOK || !w.upgrade()) {
		w.ResponseWriter.WriteHeader(code)
	}
}

// upgrade reports whether it has taken over the connection.
func (w *socketWriter) upgrade() bool {
	conn, buffered, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if err != nil {
		return false
	}
	w.protobuf, w.closed = strings.Contains(w.Header().Get("Content-Type"), "protobuf"), make(chan struct{})
	opened := make(chan *websocket.Conn)
	server := websocket.Server{
		Handshake: func(config *websocket.Config, _ *http.Request) error {
			config.Protocol = config.Protocol[:min(1, len(config.Protocol))] // a browser wants one of those that it offered
			return nil
		},
		Handler: func(socket *websocket.Conn) {
			opened <- socket
			_, _ = io.Copy(io.Discard, socket) // reading answers pings, and ends when the client has gone
		},
	}
	go func() {
		defer close(w.closed)
		defer w.cancel()
		defer context.AfterFunc(w.request.Context(), func() { _ = conn.Close() })() // the HTTP server has let go of it
		server.ServeHTTP(hijacked{w.ResponseWriter, conn, buffered}, w.request)
	}()
	select {
	case w.socket = <-opened:
	case <-w.closed:
	}
	return true
}

func (w *socketWriter) Write(data []byte) (int, error) {
	switch {
	case w.closed == nil:
		return w.ResponseWriter.Write(data)
	case w.socket == nil:
		return 0, net.ErrClosed
	case len(w.partial) > maxEvent:
		return 0, errors.New("an event is too large for a WebSocket message")
	}
	rest := append(w.partial, data...)
	for {
		event, after, whole := w.cutEvent(rest)
		if !whole {
			break
		}
		if err := w.send(event); err != nil {
			return 0, err
		}
		rest = after
	}
	w.partial = nil
	if len(rest) > 0 {
		w.partial = rest
	}
	return len(data), nil
}

// cutEvent splits off the first event. One in JSON is a line, and one in protobuf follows its length.
func (w *socketWriter) cutEvent(stream []byte) (event, after []byte, whole bool) {
	if !w.protobuf {
		end := bytes.IndexByte(stream, '\n') + 1
		return stream[:end], stream[end:], end > 0
	}
	if len(stream) < 4 || uint64(binary.BigEndian.Uint32(stream)) > uint64(len(stream)-4) {
		return nil, stream, false
	}
	end := 4 + int(binary.BigEndian.Uint32(stream))
	return stream[4:end], stream[end:], true
}

func (w *socketWriter) send(event []byte) error {
	if w.protobuf {
		return websocket.Message.Send(w.socket, event)
	}
	_, err := w.socket.Write(event) // as text
	return err
}

// FlushError has nothing to do after the upgrade, since each message is sent at once.
func (w *socketWriter) FlushError() error {
	if w.closed != nil {
		return nil
	}
	return http.NewResponseController(w.ResponseWriter).Flush()
}

func (w *socketWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// close says goodbye to the client, and returns once the connection is closed.
func (w *socketWriter) close() {
	if w.socket != nil {
		_ = w.socket.SetWriteDeadline(time.Now().Add(refusalTimeout))
		_ = w.socket.Close() // the client may have gone
	}
	w.cancel()
	if w.closed != nil {
		<-w.closed
	}
}
