package reconnect

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"
)

var small = windows{reply: 64 << 10, connection: 1 << 20}

// rounds of replies fill the connection's window three times.
var rounds = int(3 * small.connection / small.reply)

// A rig is a server whose replies fill a reply's window. Those to /watch then last until they are cancelled.
type rig struct {
	*httptest.Server
	connections atomic.Int64
	sent, ended chan struct{}
}

func start(t *testing.T) *rig {
	g := &rig{sent: make(chan struct{}, 1), ended: make(chan struct{}, 1)}
	handler := small.handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(make([]byte, small.reply)) // the client notices a failure
		if r.URL.Path == "/watch" {
			_ = http.NewResponseController(w).Flush()
			g.sent <- struct{}{}
			<-r.Context().Done()
		}
	}))
	g.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler.ServeHTTP(w, r)
		g.ended <- struct{}{}
	}))
	g.Config.ConnContext = func(ctx context.Context, _ net.Conn) context.Context {
		g.connections.Add(1)
		return ConnContext(ctx)
	}
	g.EnableHTTP2 = true
	g.StartTLS()
	t.Cleanup(g.Close)
	g.Client().Transport.(*http.Transport).HTTP2 = &http.HTTP2Config{
		MaxReceiveBufferPerStream: int(small.reply), MaxReceiveBufferPerConnection: int(small.connection),
	}
	return g
}

func (g *rig) get(ctx context.Context, t *testing.T, path string) io.ReadCloser {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, g.URL+path, nil)
	if err != nil {
		t.Fatal(err)
	}
	reply, err := g.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = reply.Body.Close() })
	return reply.Body
}

func TestAClientThatAbandonsRepliesIsStillAnswered(t *testing.T) {
	g := start(t)
	for round := range rounds {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		g.get(ctx, t, "/watch")
		select {
		case <-g.sent:
		case <-ctx.Done():
			t.Fatalf("the reply hangs after %d abandoned ones", round)
		}
		cancel()
		<-g.ended
	}
	if n := g.connections.Load(); n > 6 {
		t.Errorf("got %d connections, want one for each half of a window", n)
	}
}

func TestAClientThatReadsItsRepliesKeepsItsConnection(t *testing.T) {
	g := start(t)
	for range rounds {
		if n, err := io.Copy(io.Discard, g.get(t.Context(), t, "/")); n != small.reply || err != nil {
			t.Fatalf("got %d bytes and the error %v", n, err)
		}
		<-g.ended
	}
	if n := g.connections.Load(); n != 1 {
		t.Errorf("got %d connections", n)
	}
}
