package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/coracle-k8s/coracle/internal/state/backup"
	"github.com/coracle-k8s/coracle/internal/state/boltfile"
	"github.com/coracle-k8s/coracle/storage"
)

type restoreFlags struct {
	dataDir    string
	etcd       etcdClientFlags
	encryption encryptionFlags
	force      bool
}

func newRestoreCommand() *cobra.Command {
	f := &restoreFlags{}
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Load a backup into a new database or into etcd",
		Long: `Load the backup in FILE, or on standard input if it is "-", into a new database or into etcd.
The whole backup is checked before anything is written. Objects get new resource versions, so
that clients which hold old ones list again. Encrypted objects stay so, and need no key. With
--encryption-provider-config they are checked too, and written with the first key.`,
		Example: `  coracle restore today.backup
  gunzip < today.backup.gz | coracle restore --data-dir=/var/lib/coracle --force -
  coracle backup - | coracle restore --etcd-servers=http://localhost:2379 -`,
		Args: oneFile("the backup to read"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.run(cmd.Context(), args[0], cmd.InOrStdin(), cmd.ErrOrStderr())
		},
	}
	cmd.Flags().StringVar(&f.dataDir, "data-dir", defaultDataDir, "folder in which to make the database")
	cmd.Flags().BoolVar(&f.force, "force", false, "replace the objects that are there")
	f.etcd.bind(cmd.Flags())
	f.encryption.bind(cmd.Flags())
	cmd.MarkFlagsMutuallyExclusive("data-dir", "etcd-servers")
	return cmd
}

func (f *restoreFlags) run(ctx context.Context, path string, stdin io.Reader, stderr io.Writer) error {
	cipher, err := f.encryption.cipher()
	if err != nil {
		return err
	}
	progress := newMeter(stderr)
	defer progress.clear()
	state, err := readBackup(path, stdin, cipher, progress.step("Checking"))
	if err != nil {
		return err
	}
	target, err := f.write(ctx, state, progress.step("Writing"))
	switch {
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s holds data already; --force replaces it", target)
	case err != nil:
		return fmt.Errorf("%s: %w", target, err)
	}
	progress.clear()
	_, err = fmt.Fprintf(stderr, "Restored %d objects to %s.\n", len(state.Objects), target)
	return err
}

func readBackup(path string, in io.Reader, cipher storage.Cipher, progress func(done, total int)) (storage.State, error) {
	if path == "-" {
		path = "standard input"
		if isTerminal(in) {
			return storage.State{}, errors.New("a backup is not text: name a file, or redirect the input")
		}
	} else {
		file, err := os.Open(path)
		if err != nil {
			return storage.State{}, err
		}
		defer func() { _ = file.Close() }() // it was only read
		in = file
	}
	state, err := backup.ReadForRestore(in, cipher, progress)
	if err != nil {
		return state, fmt.Errorf("%s: %w", path, err)
	}
	return state, nil
}

// write restores a state, and returns the name of its target for messages.
func (f *restoreFlags) write(ctx context.Context, state storage.State, progress func(done, total int)) (target string, err error) {
	space, err := f.etcd.dial()
	if err != nil {
		return "etcd", err
	}
	if space != nil {
		defer func() { _ = space.Close() }() // every write has been answered
		return fmt.Sprintf("etcd's prefix %q", f.etcd.prefix), space.Restore(ctx, f.force, state, progress)
	}
	path := filepath.Join(f.dataDir, databaseFile)
	if err := makeDataDir(f.dataDir); err != nil {
		return path, err
	}
	if err := boltfile.Restore(ctx, path, f.force, state, progress); err != nil {
		return path, err
	}
	_ = os.Truncate(filepath.Join(f.dataDir, lockFile), 0) // removes the etcdMark, if there is one
	return path, nil
}
