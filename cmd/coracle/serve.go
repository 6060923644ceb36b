package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/storage/bolt"
)

// A setup is what the flags make, group by group.
type setup struct {
	config  apiserver.Config
	dataDir string
	// cleanups run when the server has ended.
	cleanups []func() error
}

func newServeCommand() *cobra.Command {
	f := &serveFlags{}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the API server",
		Long: `Run the API server. It keeps its database, its CA and an administrator's kubeconfig
in the data folder. Flags that kube-apiserver has keep its names.`,
		Example: `  coracle serve
  coracle serve --in-memory --secure-port=0 -f config/crd
  coracle serve --data-dir=/var/lib/coracle --token-auth-file=tokens.csv`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return serve(cmd.Context(), f, cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	f.bindAll(cmd)
	cmd.MarkFlagsMutuallyExclusive("in-memory", "etcd-servers")
	return cmd
}

// serve takes the port and reads every flag before it touches the data.
func serve(ctx context.Context, f *serveFlags, stdout, stderr io.Writer) (err error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(f.bindAddress, strconv.Itoa(int(f.port))))
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }() // Serve has closed it, if it came to that
	s := &setup{dataDir: f.dataDir}
	defer func() {
		for _, cleanup := range s.cleanups {
			err = errors.Join(err, cleanup())
		}
	}()
	s.config.Middleware = withTunedHeap()
	s.config.Logger = slog.New(slog.NewTextHandler(stderr, &slog.HandlerOptions{Level: f.logLevel()}))
	for _, group := range f.groups() {
		if err := group.apply(s); err != nil {
			return err
		}
	}
	if !f.noDataDir {
		if err := makeDataDir(f.dataDir); err != nil {
			return err
		}
	}
	if s.config.Storage == nil && !f.inMemory {
		if s.config.Storage, err = bolt.Open(filepath.Join(f.dataDir, databaseFile)); err != nil {
			return err
		}
	}
	identity, err := f.identify(s)
	if err != nil {
		if s.config.Storage != nil {
			_ = s.config.Storage.Close() // the first error is the cause
		}
		return err
	}

	server, err := apiserver.New(s.config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	if len(f.manifests) > 0 {
		if err := server.ApplyFiles(ctx, f.manifests...); err != nil {
			return err
		}
	}
	if f.noDataDir {
		return server.Serve(ctx, listener)
	}
	url := clientURL(listener.Addr().(*net.TCPAddr))
	kubeconfig, err := identity.writeKubeconfig(f.dataDir, url)
	if err != nil {
		return err
	}
	// With nobody to read them, the lines are no reason to stop.
	_, _ = fmt.Fprintf(stdout, "Coracle is serving on %s. To use it:\n  export KUBECONFIG=%s\n  kubectl get namespaces\n", url, shellQuote(kubeconfig))
	return server.Serve(ctx, listener)
}

// clientURL is where a client on this machine finds a listener.
func clientURL(address *net.TCPAddr) string {
	host := address.IP
	if host.IsUnspecified() {
		host = net.IPv4(127, 0, 0, 1)
	}
	return "https://" + net.JoinHostPort(host.String(), strconv.Itoa(address.Port))
}
