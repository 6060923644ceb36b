package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/coracle-k8s/coracle/apiserver"
	"github.com/coracle-k8s/coracle/apiserver/authority"
	"github.com/coracle-k8s/coracle/cmd/coracle/internal/egress"
	"github.com/coracle-k8s/coracle/internal/base/configfile"
	"github.com/coracle-k8s/coracle/internal/base/pki"
	"github.com/coracle-k8s/coracle/internal/state/boltfile"
	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/backup"
	"github.com/coracle-k8s/coracle/storage/bolt"
)

// A setup collects what each group of flags configures.
type setup struct {
	config apiserver.Config
	lock   *os.File // the data folder's
	// dialEtcd is nil unless etcd is behind a proxy.
	dialEtcd egress.DialFunc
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
  coracle serve --nodes=3
  coracle serve --in-memory --secure-port=0 -f config/crd
  coracle serve --data-dir=/var/lib/coracle --token-auth-file=tokens.csv`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return serve(cmd.Context(), f, cmd)
		},
	}
	f.bindAll(cmd)
	cmd.MarkFlagsMutuallyExclusive("in-memory", "etcd-servers")
	cmd.MarkFlagsMutuallyExclusive("from-backup", "etcd-servers")
	return cmd
}

// serve takes the port and reads every flag before it touches the data.
func serve(ctx context.Context, f *serveFlags, cmd *cobra.Command) (err error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(f.bindAddress, strconv.Itoa(int(f.port))))
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }() // Serve closes it too, but may not be reached
	f.workloads.listening = listener.Addr().(*net.TCPAddr).AddrPort()
	s := &setup{config: apiserver.Config{Paths: map[string]http.Handler{}}}
	maps.Copy(s.config.Paths, f.paths)
	defer func() {
		for _, cleanup := range s.cleanups {
			err = errors.Join(err, cleanup())
		}
	}()
	s.config.Middleware = withTunedHeap()
	s.config.Logger = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: f.logLevel()}))
	ca, err := f.configure(s)
	if err != nil {
		if s.config.Storage != nil {
			_ = s.config.Storage.Close() // the first error is the cause
		}
		return err
	}

	// The kubeconfig is made while the server waits for its first writes to reach the disk.
	url := clientURL(listener.Addr().(*net.TCPAddr))
	adminAccess := sync.OnceValues(func() ([]byte, error) { return ca.Kubeconfig(url, pki.Year, "admin", "system:masters") })
	if !f.noDataDir {
		go adminAccess() //nolint:errcheck // the later call gets the result
	}

	server, err := apiserver.New(s.config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	if len(f.manifests) > 0 {
		stop, err := f.applyManifests(ctx, server, s.config.Logger, cmd.InOrStdin())
		if err != nil {
			return err
		}
		defer stop()
	}
	if f.noDataDir {
		return server.Serve(ctx, listener)
	}
	if !f.inMemory {
		noteStorage(s.lock, len(f.etcd.servers) > 0)
	}
	text, err := adminAccess()
	if err != nil {
		return err
	}
	kubeconfig, err := writeKubeconfig(f.dataDir, text)
	if boltfile.IsFull(err) {
		s.config.Logger.Warn("the disk is full, so the kubeconfig is still that of the last start", "error", err)
	} else if err != nil {
		return err
	}
	// A closed standard output must not stop the server.
	_, _ = fmt.Fprintf(cmd.OutOrStdout(), "Coracle is serving on %s. To use it:\n  export KUBECONFIG=%s\n  kubectl get namespaces\n", url, shellQuote(kubeconfig))
	return server.Serve(ctx, listener)
}

// configure completes the Config from the flags and the data folder.
func (f *serveFlags) configure(s *setup) (*authority.CA, error) {
	for _, path := range f.secretFiles() {
		changed, err := configfile.RemovePermissions(path, 0o002)
		if err != nil {
			return nil, err
		}
		if changed {
			s.config.Logger.Warn("every user could write this file, so its mode was changed", "file", path)
		}
	}
	for _, group := range f.groups() {
		if err := group.apply(s); err != nil {
			return nil, err
		}
	}
	if f.fromBackup != "" {
		if err := f.loadBackup(s); err != nil {
			return nil, fmt.Errorf("--from-backup: %w", err)
		}
	}
	if !f.noDataDir {
		if err := f.openDataDir(s); err != nil {
			return nil, err
		}
	}
	return f.identify(s)
}

// loadBackup makes the storage a copy of a backup in memory.
func (f *serveFlags) loadBackup(s *setup) error {
	file, err := os.Open(f.fromBackup)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	f.inMemory = true
	s.config.Storage, err = backup.Restore(context.Background(), storage.NewMemory(), file, backup.RestoreOptions{})
	return err
}

// openDataDir locks the data folder, and opens its database unless the flags choose another storage.
func (f *serveFlags) openDataDir(s *setup) error {
	if err := makeDataDir(f.dataDir); err != nil {
		return err
	}
	lock, err := lockDataDir(f.dataDir)
	if err != nil {
		return err
	}
	s.lock, s.cleanups = lock.File, append(s.cleanups, lock.Close)
	if f.inMemory || s.config.Storage != nil {
		return nil
	}
	path, err := databasePath(f.dataDir)
	if err == nil {
		s.config.Storage, err = bolt.Open(path)
	}
	return err
}

// clientURL is where a client on this machine finds a listener.
func clientURL(address *net.TCPAddr) string {
	host := address.IP
	if host.IsUnspecified() {
		host = net.IPv4(127, 0, 0, 1)
	}
	return "https://" + net.JoinHostPort(host.String(), strconv.Itoa(address.Port))
}

// shellQuote makes a text one word of a POSIX shell's command.
func shellQuote(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-"
	if strings.Trim(text, plain) == "" && text != "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
