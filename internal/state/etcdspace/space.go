// Package etcdspace reads and writes the keys that Coracle keeps in etcd. Format 2 is:
//
//	PREFIX/header                                  {"format":2,"offset":OFFSET,"folder":FOLDER}
//	PREFIX/objects/FOLDER/RESOURCE/NAMESPACE/NAME  the object's JSON, or parts:ID:SIZE
//	PREFIX/objects/FOLDER//HASH/ID/NUMBER          a part of a large object
//	PREFIX/marks/SLOT                              empty; written with each write that has a mutual guard
//
// An object's revision is etcd's plus the offset. Offset and folder are zero until
// a restore, which writes its objects to a new folder and then switches the
// header. So a restore takes effect at once or not at all, and its revisions
// can be higher than etcd's own.
//
// Format 1 has no parts, and its folder is its offset. In format 3, values may be encrypted.
package etcdspace

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
)

// DefaultPrefix is not the reference's "/registry", whose keys have another format.
const DefaultPrefix = "/coracle"

// requestTimeout bounds one request of a load or a restore, the wait for a connection included.
const requestTimeout = 10 * time.Second

// A Space is the keys below one prefix of one etcd cluster.
type Space struct {
	*clientv3.Client
	Prefix string // ends in a slash
}

// Dial returns without waiting for a connection. An empty prefix means DefaultPrefix.
func Dial(endpoints []string, prefix string, security *tls.Config, options ...grpc.DialOption) (*Space, error) {
	if len(endpoints) == 0 {
		return nil, errors.New("no endpoint was given")
	}
	for _, endpoint := range endpoints {
		if err := checkEndpoint(endpoint, security != nil); err != nil {
			return nil, fmt.Errorf("endpoint %q: %w", endpoint, err)
		}
	}
	client, err := clientv3.New(clientv3.Config{
		Endpoints:            endpoints,
		TLS:                  security,
		Logger:               zap.NewNop(),
		DialKeepAliveTime:    10 * time.Second,
		DialKeepAliveTimeout: 3 * time.Second,
		MaxCallSendMsgSize:   64 << 20, // high enough that only etcd's --max-request-bytes limits a request
		// gRPC's own back-off grows to two minutes, for which a server would stay down after etcd is back.
		DialOptions: append(options, grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 50 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: time.Second},
			MinConnectTimeout: 5 * time.Second,
		})),
	})
	if err != nil {
		return nil, err
	}
	return &Space{Client: client, Prefix: strings.TrimRight(cmp.Or(prefix, DefaultPrefix), "/") + "/"}, nil
}

func checkEndpoint(endpoint string, secure bool) error {
	if _, port, err := net.SplitHostPort(endpoint); err == nil && port != "" && !strings.Contains(endpoint, "/") {
		return nil
	}
	u, err := url.Parse(endpoint)
	switch {
	case err == nil && (u.Scheme == "unix" || u.Scheme == "unixs"):
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Port() == "":
		return errors.New("want a URL with a port, such as https://localhost:2379")
	case u.Scheme == "http" && secure:
		return errors.New("certificates were given, and http would not use them: use https")
	}
	return nil
}
