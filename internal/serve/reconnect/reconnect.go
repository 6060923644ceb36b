// Package reconnect moves a client to a new HTTP/2 connection before it has used up the window of its old one.
//
// When a Go client cancels a request and does not close the reply's body, what it has received and not read
// stays counted against its connection's window. Once that is used up, every later reply hangs without an error.
// The server cannot see what was read, so it assumes the worst of each reply that a client abandons.
package reconnect

import (
	"context"
	"net/http"
	"sync/atomic"
)

// windows are how many bytes a client accepts without reading them, for one reply and for a connection.
type windows struct{ reply, connection int64 }

// goClient has the defaults of net/http and client-go.
var goClient = windows{reply: 4 << 20, connection: 1 << 30}

type abandonedKey struct{}

// ConnContext is for the http.Server's field of that name.
func ConnContext(ctx context.Context) context.Context {
	return context.WithValue(ctx, abandonedKey{}, new(atomic.Int64))
}

// Handler asks for a new connection once abandoned replies may fill half of the window. Requests in flight,
// watches included, go on over the old one, and have the other half.
func Handler(next http.Handler) http.Handler { return goClient.handler(next) }

func (client windows) handler(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		abandoned, ok := r.Context().Value(abandonedKey{}).(*atomic.Int64)
		if !ok || r.ProtoMajor != 2 {
			next.ServeHTTP(w, r)
			return
		}
		if abandoned.Load() >= client.connection/2 {
			w.Header().Set("Connection", "close") // net/http sends this as a graceful GOAWAY
		}
		counted := &writer{ResponseWriter: w}
		defer func() {
			if r.Context().Err() != nil {
				abandoned.Add(min(counted.bytes, client.reply))
			}
		}()
		next.ServeHTTP(counted, r)
	})
}

// A writer counts a write that fails in full, because any part of it may have been sent.
type writer struct {
	http.ResponseWriter
	bytes int64
}

func (w *writer) Write(data []byte) (int, error) {
	w.bytes += int64(len(data))
	return w.ResponseWriter.Write(data)
}

func (w *writer) Unwrap() http.ResponseWriter { return w.ResponseWriter }
