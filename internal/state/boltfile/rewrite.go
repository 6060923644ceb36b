package boltfile

import (
	"context"
	"errors"
	"os"
	"runtime"

	"go.etcd.io/bbolt"

	"github.com/coracle-k8s/coracle/internal/base/newfile"
	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/storage"
)

// Compact rewrites a file without its history and its free pages. Objects keep their revisions.
// It calls progress with the objects written and their total.
func Compact(ctx context.Context, path string, progress func(done, total int)) error {
	if _, err := os.Stat(path); err != nil {
		return withoutPath(err)
	}
	old, contents, err := Open(path)
	if err != nil {
		return err
	}
	return errors.Join(replace(ctx, old, path, true, contents.Latest(), progress), old.Close())
}

// Restore makes a file that holds the objects, at revisions that no client has seen. With overwrite
// it replaces one that exists, even if it is damaged, unless it is in use.
func Restore(ctx context.Context, path string, overwrite bool, from storage.State, progress func(done, total int)) (err error) {
	var old *File
	if _, statErr := os.Stat(path); statErr == nil && overwrite {
		var contents Contents
		if old, contents, err = Open(path); errors.Is(err, ErrInUse) {
			return err
		} else if err == nil {
			defer func() { err = errors.Join(err, old.Close()) }()
			from.Revision = max(from.Revision, contents.Revision())
		}
	}
	state := storage.State{Revision: record.Fresh(from.Revision)}
	for _, r := range from.Objects {
		state.Revision++
		r.Revision = state.Revision
		state.Objects = append(state.Objects, r)
	}
	return replace(ctx, old, path, overwrite, state, progress)
}

// replace writes a new file while the old one, if any, stays locked.
func replace(ctx context.Context, old *File, path string, overwrite bool, state storage.State, progress func(done, total int)) error {
	return newfile.Write(path, overwrite, func(file *os.File) error {
		f, err := open(file.Name(), false)
		if err != nil {
			return err
		}
		size, err := f.fill(ctx, state, progress)
		if err := errors.Join(err, f.Close()); err != nil {
			return err
		}
		if old != nil && runtime.GOOS == "windows" { // which cannot rename over an open file
			if err := old.Close(); err != nil {
				return err
			}
		}
		return file.Truncate(size)
	})
}

// fill writes a state into an empty file without syncing, and returns the size in use.
func (f *File) fill(ctx context.Context, state storage.State, progress func(done, total int)) (size int64, err error) {
	f.NoSync = true
	var buffer []byte
	for rest, first := state.Objects, true; first || len(rest) > 0; first = false {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		edit := Edit{Floor: state.Revision}
		edit.Append, rest = record.Batch(rest, 10_000, 4<<20)
		err := f.Update(func(tx *bbolt.Tx) (err error) {
			buffer, err = edit.Stage(tx, buffer)
			return err
		})
		if err != nil {
			return 0, err
		}
		progress(len(state.Objects)-len(rest), len(state.Objects))
	}
	err = f.View(func(tx *bbolt.Tx) error {
		size = tx.Size()
		return nil
	})
	return size, err
}
