// Package cork joins a connection's small writes. net/http sends an HTTP/2 reply's headers and
// each frame of its body with a system call of their own, which is most of what a short reply costs.
// As bytes may leave later than they were written, the package also ends the writes that stall.
package cork

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxHeld is how much is gathered before it is sent anyway. One part of a long list fits, with its framing.
	maxHeld = 160 << 10
	// bufferSize is that of net/http's buffer for a reply.
	bufferSize = 4 << 10
	// maxDelay is how long bytes are held. The expected ones may never come, if a stream is reset or flow control stops it.
	maxDelay = time.Millisecond
	// stallTimeout closes an HTTP/2 connection whose client reads nothing. A stream's own deadline cannot, as its reset waits behind the data.
	// The deadline is moved on once in renewAfter at most. The WriteByteTimeout of net/http would set and clear it for each write.
	stallTimeout, renewAfter = time.Minute, time.Second
)

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Listener returns a listener whose connections [Writer] can cork. It goes below TLS.
func Listener(l net.Listener) net.Listener { return listener{l} }

type listener struct{ net.Listener }

func (l listener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &conn{Conn: accepted}, nil
}

type connKey struct{}

// ConnContext is for the http.Server's field of that name.
func ConnContext(ctx context.Context, c net.Conn) context.Context {
	if secure, ok := c.(*tls.Conn); ok {
		c = secure.NetConn()
	}
	if corked, ok := c.(*conn); ok {
		return context.WithValue(ctx, connKey{}, corked)
	}
	return ctx
}

// LimitStalls ends the connection's writes that stall from now on, if it speaks HTTP/2. It is for the state [http.StateActive],
// which such a connection reaches before its first request.
func LimitStalls(c net.Conn) {
	secure, ok := c.(*tls.Conn)
	if !ok {
		return
	}
	if corked, ok := secure.NetConn().(*conn); ok && !corked.limitsStalls.Load() && secure.ConnectionState().NegotiatedProtocol == "h2" {
		corked.limitsStalls.Store(true)
	}
}

// Writer returns a w that tells the request's connection how many bytes are on their way.
func Writer(w http.ResponseWriter, r *http.Request) http.ResponseWriter {
	c, ok := r.Context().Value(connKey{}).(*conn)
	if !ok || r.ProtoMajor != 2 || r.Method == http.MethodHead {
		return w
	}
	return &writer{w, c}
}

type writer struct {
	http.ResponseWriter
	conn *conn
}

func (w *writer) Write(data []byte) (int, error) {
	w.conn.expect(len(data))
	if len(data) <= bufferSize || w.Header()["Content-Length"] == nil {
		return w.ResponseWriter.Write(data)
	}
	// net/http would send all of this at once, and the reply's end in a frame of its own. A tail waits in its buffer for that end.
	n, err := w.ResponseWriter.Write(data[:len(data)-bufferSize/2])
	if err != nil {
		return n, err
	}
	tail, err := w.ResponseWriter.Write(data[n:])
	return n + tail, err
}

func (w *writer) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// A conn holds writes back while more bytes are expected. The count is a hint, which leaves
// out all framing: when it is wrong, bytes go out in more pieces or after maxDelay, in order.
type conn struct {
	net.Conn
	expected atomic.Int64
	// limitsStalls is set for HTTP/2, and cleared when TLS sets a deadline for its closing message.
	limitsStalls atomic.Bool

	mu      sync.Mutex // held while writing, to keep the order
	held    *[]byte    // guarded by mu, like the fields below; nil if nothing waits
	timer   *time.Timer
	renewed time.Time // when the deadline was last moved on
	err     error     // from sending held bytes, which Write had already reported as written
}

func (c *conn) expect(n int) { c.expected.Add(int64(n)) }

func (c *conn) Write(data []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	left := c.expected.Add(-int64(len(data)))
	if left < 0 {
		c.expected.Add(-left)
	}
	switch {
	case c.err != nil:
		return 0, c.err
	case c.held == nil && left <= 0:
		return c.write(data)
	case c.held == nil:
		c.held = buffers.Get().(*[]byte)
		if c.timer == nil {
			c.timer = time.AfterFunc(maxDelay, c.sendOverdue)
		} else {
			c.timer.Reset(maxDelay)
		}
	}
	if *c.held = append(*c.held, data...); left <= 0 || len(*c.held) >= maxHeld {
		c.send()
		if c.err != nil {
			return 0, c.err
		}
	}
	return len(data), nil
}

// write sends bytes now. The caller holds c.mu.
func (c *conn) write(data []byte) (int, error) {
	if c.limitsStalls.Load() && time.Since(c.renewed) > renewAfter {
		c.renewed = time.Now()
		_ = c.Conn.SetWriteDeadline(c.renewed.Add(stallTimeout)) // if the connection is closed, the write says so
	}
	return c.Conn.Write(data)
}

func (c *conn) SetWriteDeadline(t time.Time) error {
	c.limitsStalls.Store(false)
	return c.Conn.SetWriteDeadline(t)
}

func (c *conn) send() {
	c.timer.Stop()
	_, c.err = c.write(*c.held)
	*c.held = (*c.held)[:0]
	buffers.Put(c.held)
	c.held = nil
}

func (c *conn) sendOverdue() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held != nil {
		c.expected.Store(0)
		c.send()
	}
}

// Close sends what waits, unless the peer has stopped reading.
func (c *conn) Close() error {
	if c.mu.TryLock() {
		if c.held != nil && c.SetWriteDeadline(time.Now().Add(100*maxDelay)) == nil {
			c.send()
		}
		c.mu.Unlock()
	}
	return c.Conn.Close()
}
