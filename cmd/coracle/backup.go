package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/coracle-k8s/coracle/internal/base/newfile"
	"github.com/coracle-k8s/coracle/internal/state/backup"
	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/storage"
)

type backupFlags struct {
	sourceFlags
	force bool
}

func newBackupCommand() *cobra.Command {
	f := &backupFlags{}
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy every object, at one revision, to a file",
		Long: `Copy every object, at one revision, to FILE, or to standard output if it is "-".
The copy comes from the data folder's server if that is running, and else from its database.
It holds every Secret, encrypted only if the server encrypts it. No key is needed. With
--encryption-provider-config the objects are checked, and written with the first key.`,
		Example: `  coracle backup today.backup
  coracle backup --kubeconfig=admin.kubeconfig - | gzip > today.backup.gz
  coracle backup --etcd-servers=http://localhost:2379 today.backup`,
		Args: oneFile("the file to write"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.run(cmd.Context(), args[0], cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	f.bind(cmd, "copy")
	cmd.Flags().BoolVar(&f.force, "force", false, "replace FILE if it exists")
	return cmd
}

func oneFile(meaning string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return exitError{2, fmt.Errorf("%s takes one argument, %s (see '%s --help')", cmd.Name(), meaning, cmd.CommandPath())}
		}
		return nil
	}
}

func (f *backupFlags) run(ctx context.Context, path string, stdout, stderr io.Writer) error {
	cipher, err := f.encryption.cipher()
	if err != nil {
		return err
	}
	progress := newMeter(stderr)
	defer progress.clear()
	var state storage.State
	var source string
	write := func(w io.Writer) (err error) {
		if state, source, err = f.read(ctx, progress.step("Reading")); err != nil {
			return err
		}
		if err := record.Reencrypt(cipher, state.Objects); err != nil {
			return err
		}
		return backup.Write(w, state, progress.step("Writing"))
	}

	switch {
	case path != "-":
		err = newfile.Write(path, f.force, func(file *os.File) error { return write(file) })
	case isTerminal(stdout):
		err = errors.New("a backup is not text: name a file, or redirect the output")
	default:
		makeOutputPrivate(stdout)
		err = write(stdout)
	}
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists; --force replaces it", path)
	} else if err != nil {
		return err
	}
	progress.clear()
	_, err = fmt.Fprintf(stderr, "Copied %d objects at revision %d from %s.\n", len(state.Objects), state.Revision, source)
	return err
}
