package cork

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// A wire keeps what is written to it.
type wire struct {
	net.Conn
	mu     sync.Mutex
	writes [][]byte
	err    error
}

func (w *wire) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.writes = append(w.writes, bytes.Clone(data))
	return len(data), w.err
}

func (w *wire) got() (all []byte, writes int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return bytes.Join(w.writes, nil), len(w.writes)
}

func (*wire) Close() error                     { return nil }
func (*wire) SetWriteDeadline(time.Time) error { return nil }

func TestHeadersWaitForTheirBody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &wire{}
		c := &conn{Conn: w}
		c.expect(10)
		for _, part := range []string{"head ", "0123456789"} {
			if _, err := io.WriteString(c, part); err != nil {
				t.Fatal(err)
			}
		}
		if all, writes := w.got(); string(all) != "head 0123456789" || writes != 1 {
			t.Errorf("got %q in %d writes, want all in one", all, writes)
		}
	})
}

// Whatever is expected, every byte arrives in order, at the latest after maxDelay or at Close.
func TestWrongExpectationsLoseNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for seed := range uint64(200) {
			random, w := rand.New(rand.NewPCG(seed, 0)), &wire{}
			c := &conn{Conn: w}
			var sent []byte
			for i := range 30 {
				if random.IntN(2) == 0 {
					c.expect(random.IntN(100_000))
				}
				data := bytes.Repeat([]byte{byte(i)}, random.IntN(17_000))
				if n, err := c.Write(data); n != len(data) || err != nil {
					t.Fatalf("seed %d: wrote %d of %d: %v", seed, n, len(data), err)
				}
				sent = append(sent, data...)
				if all, _ := w.got(); len(sent)-len(all) >= maxHeld {
					t.Fatalf("seed %d: %d bytes are held", seed, len(sent)-len(all))
				}
				time.Sleep(time.Duration(random.Int64N(int64(maxDelay / 4))))
			}
			if seed%2 == 0 {
				time.Sleep(maxDelay + 1)
			} else if err := c.Close(); err != nil {
				t.Fatal(err)
			}
			if all, _ := w.got(); !bytes.Equal(all, sent) {
				t.Fatalf("seed %d: got %d bytes, which are not the %d that were sent", seed, len(all), len(sent))
			}
		}
	})
}

func TestTheErrorOfHeldBytesFailsTheNextWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := &conn{Conn: &wire{err: io.ErrClosedPipe}}
		c.expect(10)
		_, first := c.Write([]byte("a"))
		time.Sleep(maxDelay + 1)
		if _, second := c.Write([]byte("b")); first != nil || !errors.Is(second, io.ErrClosedPipe) {
			t.Errorf("got %v and then %v", first, second)
		}
	})
}

func TestRepliesOverHTTP2AreWhole(t *testing.T) {
	body := bytes.Repeat([]byte("0123456789"), 1<<20) // more than a stream's credit
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		corked := Writer(w, r)
		if corked == w {
			t.Error("the connection is not corked")
		}
		_, _ = corked.Write(body)
	}))
	server.Listener, server.Config.ConnContext, server.EnableHTTP2 = Listener(server.Listener), ConnContext, true
	server.StartTLS()
	defer server.Close()
	response, err := server.Client().Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if got, err := io.ReadAll(response.Body); err != nil || !bytes.Equal(got, body) {
		t.Errorf("got %d of %d bytes: %v", len(got), len(body), err)
	}
}

// A recorder keeps each write to a reply.
type recorder struct {
	httptest.ResponseRecorder
	writes [][]byte
}

func (r *recorder) Write(data []byte) (int, error) {
	r.writes = append(r.writes, data)
	return len(data), nil
}

func TestAReplyOfKnownLengthLeavesATailForItsEnd(t *testing.T) {
	for _, size := range []int{1, bufferSize, bufferSize + 1, 100_000} {
		reply, body := &recorder{}, bytes.Repeat([]byte("abc"), size)[:size]
		reply.Header().Set("Content-Length", strconv.Itoa(size))
		n, err := (&writer{reply, &conn{}}).Write(body)
		if n != size || err != nil || !bytes.Equal(bytes.Join(reply.writes, nil), body) {
			t.Errorf("wrote %d of %d bytes: %v", n, size, err)
		}
		if last := reply.writes[len(reply.writes)-1]; len(last) > bufferSize {
			t.Errorf("of %d bytes, the last write has %d", size, len(last))
		}
	}
}

func TestStallsOfHTTP2AreLimitedBeforeAnyRequest(t *testing.T) {
	for protocol, sent := range map[string]string{"h2": "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", "http/1.1": "GET / HTTP/1.1\r\nHost: a\r\n\r\n"} {
		server, limited := httptest.NewUnstartedServer(http.NotFoundHandler()), make(chan bool, 1)
		server.Listener, server.EnableHTTP2 = Listener(server.Listener), true
		server.Config.ConnState = func(c net.Conn, state http.ConnState) {
			if state == http.StateActive {
				LimitStalls(c)
				limited <- c.(*tls.Conn).NetConn().(*conn).limitsStalls.Load()
			}
		}
		server.StartTLS()
		config := server.Client().Transport.(*http.Transport).TLSClientConfig.Clone()
		config.NextProtos = []string{protocol}
		client, err := tls.Dial("tcp", server.Listener.Addr().String(), config)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := io.WriteString(client, sent); err != nil {
			t.Fatal(err)
		}
		if got, want := <-limited, protocol == "h2"; got != want {
			t.Errorf("stalls of %s are limited: %v, want %v", protocol, got, want)
		}
		client.Close()
		server.Close()
	}
}

func TestAClientThatReadsNothingFailsTheWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := net.Pipe()
		defer client.Close()
		c := &conn{Conn: server}
		c.limitsStalls.Store(true)
		for range 3 { // neither an idle connection nor a slow client is a stall
			time.Sleep(2 * stallTimeout)
			time.AfterFunc(stallTimeout-renewAfter, func() { _, _ = client.Read(make([]byte, 1)) })
			if _, err := c.Write([]byte("a")); err != nil {
				t.Fatal(err)
			}
		}
		began := time.Now()
		if _, err := c.Write([]byte("a")); !errors.Is(err, os.ErrDeadlineExceeded) || time.Since(began) != stallTimeout {
			t.Errorf("got %v after %v, want a timeout after %v", err, time.Since(began), stallTimeout)
		}
	})
}
