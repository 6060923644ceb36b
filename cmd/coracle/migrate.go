package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/coracle-k8s/coracle/internal/base/callout"
	"github.com/coracle-k8s/coracle/internal/base/release"
	"github.com/coracle-k8s/coracle/internal/base/source"
	"github.com/coracle-k8s/coracle/internal/engine"
	"github.com/coracle-k8s/coracle/internal/engine/part"
	"github.com/coracle-k8s/coracle/internal/engine/upgrade"
	"github.com/coracle-k8s/coracle/internal/kinds/crd"
	"github.com/coracle-k8s/coracle/internal/serve/migrate"
	"github.com/coracle-k8s/coracle/internal/state/store"
	"github.com/coracle-k8s/coracle/storage"
	"github.com/coracle-k8s/coracle/storage/bolt"
	"github.com/coracle-k8s/coracle/storage/etcd"
)

type migrateFlags struct{ sourceFlags }

func newMigrateCommand() *cobra.Command {
	f := &migrateFlags{}
	cmd := &cobra.Command{
		Use:   "migrate [RESOURCE...]",
		Short: "Rewrite objects at their storage version, and with the first key",
		Long: `Rewrite the objects of the named resources, or of all, that are stored at an earlier version or under an
earlier key. Their managedFields move too, and a CRD's status.storedVersions is left with the storage version.
The data folder's server does the work if it is running. An interrupted migration goes on when it is run again.`,
		Example: `  coracle migrate
  coracle migrate --kubeconfig=admin.kubeconfig widgets.example.com
  coracle migrate --data-dir=/var/lib/coracle --encryption-provider-config=keys.yaml secrets`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.run(cmd.Context(), args, cmd.ErrOrStderr())
		},
	}
	f.bind(cmd, "migrate")
	return cmd
}

func (f *migrateFlags) run(ctx context.Context, resources []string, stderr io.Writer) error {
	meter := newMeter(stderr)
	show, rewritten, due := meter.step("Rewriting"), 0, 0
	err := f.migrate(ctx, upgrade.Options{Resources: resources, Progress: func(done, total int) {
		rewritten, due = done, total
		show(done, total)
	}})
	meter.clear()
	if err == nil || due > 0 {
		_, _ = fmt.Fprintf(stderr, "Rewrote %d of %d outdated objects.\n", rewritten, due) // the exit code tells the outcome
	}
	return err
}

func (f *migrateFlags) migrate(ctx context.Context, options upgrade.Options) error {
	kubeconfig := f.kubeconfig
	if kubeconfig == "" && len(f.etcd.servers) == 0 && hasServer(f.dataDir) {
		kubeconfig = filepath.Join(f.dataDir, kubeconfigFile)
	}
	if kubeconfig != "" && f.encryption.file != "" {
		return errors.New("a running server uses the keys that it was started with: leave out --encryption-provider-config")
	}
	if kubeconfig != "" {
		_, err := ask(ctx, kubeconfig, http.MethodPost, migrate.Path, url.Values{"resource": options.Resources}, func(answer io.Reader) error {
			return migrate.Follow(answer, options.Progress)
		})
		return err
	}
	cipher, err := f.encryption.cipher()
	if err != nil {
		return err
	}
	backend, err := f.openStorage(ctx)
	if err != nil {
		return err
	}
	s, err := store.Open(ctx, backend, store.Options{Cipher: cipher})
	if err != nil {
		return err
	}
	return errors.Join(migrateStore(ctx, s, options), s.Close())
}

// openStorage opens what a server has used, and never makes a new one.
func (f *migrateFlags) openStorage(ctx context.Context) (storage.Backend, error) {
	space, err := f.etcd.dial()
	if err != nil {
		return nil, err
	}
	if space == nil {
		path, err := stoppedDatabase(f.dataDir)
		if err != nil {
			return nil, err
		}
		return bolt.Open(path)
	}
	defer func() { _ = space.Close() }() // nothing was written
	if _, _, err := usedHeader(ctx, space); err != nil {
		return nil, fmt.Errorf("etcd: %w", err)
	}
	security, err := f.etcd.security()
	if err != nil {
		return nil, err
	}
	return etcd.Open(etcd.Config{Endpoints: f.etcd.servers, Prefix: f.etcd.prefix, TLS: security, CompactionInterval: -1})
}

// migrateStore starts no server, which would write its first objects by other flags than the data's own
// server has. It knows only the kinds of CRDs. The objects of all others are only encrypted anew.
func migrateStore(ctx context.Context, s *store.Store, options upgrade.Options) error {
	e := engine.New(s, release.Default(), source.System(), slog.New(slog.DiscardHandler))
	e.WithoutProgram = true
	callouts := callout.New(callout.Options{})
	defer callouts.Close()
	definitions := crd.Part(&part.Env{Engine: e, Callouts: callouts}, crd.Options{})
	if err := e.Registry.Declare(definitions.Kinds, s.Snapshot().Revision()); err != nil {
		return err
	}
	if err := upgrade.Migrate(ctx, e, options); err != nil {
		return err
	}
	return upgrade.ReencryptRecords(ctx, e)
}
