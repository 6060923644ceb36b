package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/coracle-k8s/coracle/internal/state/boltfile"
	"github.com/coracle-k8s/coracle/storage"
)

func newCompactCommand() *cobra.Command {
	var dataDir string
	var encryption encryptionFlags
	cmd := &cobra.Command{
		Use:   "compact [FILE]",
		Short: "Shrink the database of a server that is stopped",
		Long: `Rewrite the data folder's database, or the one in FILE, without its free space and its history.
Objects keep their resource versions. The old file is replaced only when the new one is whole.
With --encryption-provider-config every object is written with the first key.`,
		Example: `  coracle compact --data-dir=/var/lib/coracle
  coracle compact state.db`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := filepath.Join(dataDir, databaseFile)
			if len(args) == 1 {
				path = args[0]
			}
			if len(args) == 1 && cmd.Flags().Changed("data-dir") {
				return exitError{2, fmt.Errorf("give either --data-dir or %s", path)}
			}
			cipher, err := encryption.cipher()
			if err != nil {
				return err
			}
			return compact(cmd.Context(), path, cipher, cmd.ErrOrStderr())
		},
	}
	cmd.Flags().StringVar(&dataDir, "data-dir", defaultDataDir, "folder of the database")
	encryption.bind(cmd.Flags())
	return cmd
}

func compact(ctx context.Context, path string, cipher storage.Cipher, stderr io.Writer) error {
	before, err := os.Stat(path)
	if err != nil {
		return err
	}
	progress := newMeter(stderr)
	err = boltfile.Compact(ctx, path, cipher, progress.step("Writing"))
	progress.clear()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	after, err := os.Stat(path)
	if err != nil {
		return err
	}
	const mib = 1 << 20
	_, err = fmt.Fprintf(stderr, "Compacted %s from %.2f MiB to %.2f MiB.\n", path, float64(before.Size())/mib, float64(after.Size())/mib)
	return err
}
