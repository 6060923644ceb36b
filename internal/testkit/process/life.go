package process

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coracle-k8s/coracle/internal/testkit/bubble"
)

// A life is one start of a process.
type life struct {
	number   string
	ctx      context.Context // ends with the life
	cancel   context.CancelFunc
	webhooks *http.ServeMux
	requests sync.WaitGroup // those that the server is working on
	conns    sync.Map       // has the open connections as its keys
	refused  atomic.Int64   // counts the dials after the end

	ready, returned bool
	failure         error
}

func newLife(number string) *life {
	l := &life{number: number, webhooks: http.NewServeMux()}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	return l
}

// end closes the connections before it returns, so that no reply reaches the dead.
func (l *life) end() {
	l.cancel()
	for c := range l.conns.Range {
		_ = c.(net.Conn).Close() // a connection in memory closes without fail
	}
}

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

var errKilled = errors.New("the program has been killed")

// promptRefusals is how many dials of a dead life fail at once. Later ones take a second,
// or a goroutine that retries without a pause would keep a bubble's clock from moving.
const promptRefusals = 200

func (l *life) dialThrough(dial dialFunc) dialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if l.ctx.Err() != nil {
			if l.refused.Add(1) > promptRefusals {
				bubble.Sleep(ctx, time.Second)
			}
			return nil, errKilled
		}
		inner, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		c := &conn{inner, l}
		l.conns.Store(c, nil)
		if l.ctx.Err() != nil {
			return nil, errors.Join(errKilled, c.Close())
		}
		return c, nil
	}
}

type conn struct {
	net.Conn
	life *life
}

// Write fails from the moment of death, which is just before the connection is closed.
func (c *conn) Write(p []byte) (int, error) {
	if c.life.ctx.Err() != nil {
		return 0, errKilled
	}
	return c.Conn.Write(p)
}

func (c *conn) Close() error {
	c.life.conns.Delete(c)
	return c.Conn.Close()
}
