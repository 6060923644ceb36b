// Package backup copies every object out of a storage.Backend, and into one. Its backups
// are those of the command "coracle backup" and of apiserver's Server.Backup.
package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/coracle-k8s/coracle/internal/state/backup"
	"github.com/coracle-k8s/coracle/storage"
)

// Write writes a backup of a Backend that no server has, and closes the Backend. It changes
// no object, and needs no key: what is encrypted in the Backend is encrypted in the backup.
func Write(ctx context.Context, w io.Writer, from storage.Backend) error {
	source, err := follow(ctx, from)
	if err == nil {
		err = backup.Write(w, source.state(), func(int, int) {})
	}
	if err := errors.Join(err, from.Close()); err != nil {
		return fmt.Errorf("backup: %w", err)
	}
	return nil
}

// RestoreOptions adjust [Restore]. Every field may be left empty.
type RestoreOptions struct {
	// Encryption is that of the server which is to have the objects. It must read the whole backup, and
	// encrypts anew what it would store differently. Nil copies the objects as they are, encrypted or not.
	Encryption storage.Cipher
	// Replace gives up the objects that the Backend holds. Without it, they are an error that is fs.ErrExist.
	Replace bool
}

// Restore loads a backup into a Backend that no server has. It returns the Backend to use in
// its place: give that to a server, or close it. If Restore fails, it closes the Backend.
//
// The whole backup is checked before anything is written. A file and etcd then change at once or not at all.
// Any other Backend gets one write for each object. If those are interrupted, no server starts on it
// until a restore has succeeded.
func Restore(ctx context.Context, to storage.Backend, r io.Reader, options RestoreOptions) (storage.Backend, error) {
	restored, err := restore(ctx, to, r, options)
	if errors.Is(err, fs.ErrExist) {
		err = fmt.Errorf("the storage holds data, and Replace is not set: %w", fs.ErrExist)
	}
	if err != nil {
		return nil, fmt.Errorf("backup: %w", errors.Join(err, to.Close()))
	}
	return restored, nil
}

func restore(ctx context.Context, to storage.Backend, r io.Reader, options RestoreOptions) (storage.Backend, error) {
	state, err := backup.ReadForRestore(r, options.Encryption, func(int, int) {})
	if err != nil {
		return nil, err
	}
	if whole, ok := to.(backup.Restorer); ok {
		return to, whole.Restore(ctx, state, options.Replace)
	}
	target, err := follow(ctx, to)
	if err != nil {
		return nil, err
	}
	return target, target.restore(ctx, state.Objects, options.Replace)
}
