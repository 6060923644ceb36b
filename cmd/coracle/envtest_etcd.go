package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// standInHeader is how the API server tells the stand-in from a real etcd.
const standInHeader = "Coracle-Stand-In"

func newEtcdStandIn() *cobra.Command {
	var addresses []string
	var configFile string
	cmd := &cobra.Command{
		Use: etcdName,
		Long: `This is Coracle, standing in for etcd under envtest. It answers the health check and
stores nothing: the kube-apiserver beside it keeps the objects in memory. etcd's other
flags are accepted and have no effect.`,
		Version:       versionText(),
		SilenceErrors: true, SilenceUsage: true,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if configFile != "" {
				return errors.New("--config-file is not implemented by the stand-in for etcd")
			}
			ctx, cancel := untilOrphaned(cmd.Context())
			defer cancel()
			return standInForEtcd(ctx, addresses)
		},
	}
	fs := cmd.Flags()
	fs.StringSliceVar(&addresses, "listen-client-urls", []string{"http://127.0.0.1:2379"}, "where to answer /health")
	fs.StringVar(&configFile, "config-file", "", "")
	hideFlag(fs, "config-file")
	return cmd
}

func hideFlag(fs *pflag.FlagSet, name string) { fs.Lookup(name).Hidden = true }

func standInForEtcd(ctx context.Context, addresses []string) error {
	if len(addresses) == 0 {
		return errors.New("--listen-client-urls is empty")
	}
	server := &http.Server{Handler: http.HandlerFunc(answerAsEtcd), ReadHeaderTimeout: 10 * time.Second}
	defer func() { _ = server.Close() }() // nothing is in flight that matters
	failed := make(chan error, len(addresses))
	for _, address := range addresses {
		u, err := url.Parse(address)
		if err != nil || u.Scheme != "http" || u.Hostname() == "" || u.Port() == "" {
			return fmt.Errorf("--listen-client-urls: the stand-in for etcd serves only http://HOST:PORT, not %q", address)
		}
		listener, err := net.Listen("tcp", u.Host)
		if err != nil {
			return err
		}
		go func() { failed <- server.Serve(listener) }()
	}
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return nil
	}
}

func answerAsEtcd(w http.ResponseWriter, r *http.Request) {
	w.Header().Set(standInHeader, etcdName)
	switch r.URL.Path {
	case "/health", "/livez", "/readyz":
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"health":"true","reason":""}`) // the client has gone
	default:
		http.Error(w, "this is Coracle's stand-in for etcd, which stores nothing", http.StatusNotImplemented)
	}
}

// isStandIn asks the member at a URL. One that does not answer is taken for
// a real etcd, so that no mistake puts in memory what was meant to last.
func isStandIn(ctx context.Context, address string) bool {
	if !strings.HasPrefix(address, "http://") {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(address, "/")+"/health", nil)
	if err != nil {
		return false
	}
	reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return false
	}
	_ = reply.Body.Close() // only the header matters
	return reply.Header.Get(standInHeader) == etcdName
}
