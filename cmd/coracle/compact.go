package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/coracle-k8s/coracle/internal/state/boltfile"
)

func newCompactCommand() *cobra.Command {
	var dataDir string
	cmd := &cobra.Command{
		Use:   "compact [FILE]",
		Short: "Shrink the database of a server that is stopped",
		Long: `Rewrite the data folder's database, or the one in FILE, without its free space and its history.
Objects keep their resource versions. The old file is replaced only when the new one is whole.`,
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
			return compact(cmd.Context(), path, cmd.ErrOrStderr())
		},
	}
	cmd.Flags().StringVar(&dataDir, "data-dir", defaultDataDir, "folder of the database")
	return cmd
}

func compact(ctx context.Context, path string, stderr io.Writer) error {
	before, err := os.Stat(path)
	if err != nil {
		return err
	}
	progress := newMeter(stderr)
	err = boltfile.Compact(ctx, path, progress.step("Writing"))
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
