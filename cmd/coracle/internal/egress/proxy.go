package egress

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"
)

const (
	connectTimeout = 30 * time.Second
	maxReplyHeader = 64 << 10
)

// through returns the DialFunc of a proxy at an address, whose tunnels a function opens.
func through(address string, open func(ctx context.Context, target string) (net.Conn, error)) DialFunc {
	return func(ctx context.Context, _, target string) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, connectTimeout)
		defer cancel()
		conn, err := open(ctx, target)
		if err != nil {
			return nil, fmt.Errorf("reaching %s through the proxy %s: %w", target, address, err)
		}
		return conn, nil
	}
}

// A proxy opens tunnels on HTTP's CONNECT.
type proxy struct {
	network, address string
	tls              *tls.Config // nil means plain HTTP
}

func (p proxy) open(ctx context.Context, target string) (net.Conn, error) {
	raw, err := new(net.Dialer).DialContext(ctx, p.network, p.address)
	if err != nil {
		return nil, err
	}
	conn := raw
	if p.tls != nil {
		conn = tls.Client(raw, p.tls)
	}
	stop := context.AfterFunc(ctx, func() { _ = raw.Close() })
	err = connect(conn, target)
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		_ = raw.Close()
		return nil, err
	}
	return conn, nil
}

func connect(conn net.Conn, target string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target}
	if err := request.Write(conn); err != nil {
		return err
	}
	in := bufio.NewReader(io.LimitReader(conn, maxReplyHeader))
	response, err := http.ReadResponse(in, request) // its body is the tunnel, so it is neither read nor closed
	switch {
	case err != nil:
		return err
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("it answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	case in.Buffered() > 0:
		return errors.New("it sent data before the tunnel was used") // in TLS the client speaks first
	}
	return nil
}
