package apiserver

import (
	"context"
	"fmt"
	"io"

	"github.com/coracle-k8s/coracle/internal/engine/upgrade"
	"github.com/coracle-k8s/coracle/internal/state/backup"
)

// Backup writes every object, at one revision, and holds up no writer. [Config.Encryption]
// encrypts the objects. Package storage/backup restores them, and so does "coracle restore".
func (s *Server) Backup(ctx context.Context, w io.Writer) error {
	snapshot, err := s.store.Sync(ctx)
	if err == nil {
		err = backup.WriteSnapshot(w, snapshot, s.store.Cipher())
	}
	if err != nil {
		return fmt.Errorf("apiserver: backup: %w", err)
	}
	return nil
}

// MigrateOptions adjust [Server.Migrate]. Every field may be left empty.
type MigrateOptions struct {
	// Resources are those to migrate, such as "secrets" or "widgets.example.com". Empty means all.
	Resources []string
	// DropUnknownFields erases the stored fields that the schemas of the program's own
	// kinds lack. Otherwise they are kept, for the release of the program that has them.
	DropUnknownFields bool
	// Progress is told, first of all and then now and again, how many objects have been rewritten and how many need it.
	Progress func(done, total int)
}

// Migrate rewrites each object that is not stored as the server would store it: it brings the object and its
// managedFields to the storage version, and encrypts it with the first key. Then the other versions and keys
// can be given up, and a CRD's status.storedVersions has only the storage version.
//
// The server goes on serving meanwhile. No plugin or validation is asked, and generations stay. An object
// that fails is named in the error, and does not hold up the others. If Migrate is interrupted, even by a
// crash, each object is whole, and the next call does the rest.
func (s *Server) Migrate(ctx context.Context, options MigrateOptions) error {
	ctx, leave, err := s.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	if err := upgrade.Migrate(ctx, s.engine, upgrade.Options(options)); err != nil {
		return fmt.Errorf("apiserver: migration: %w", err)
	}
	return nil
}
