package boltfile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"

	"go.etcd.io/bbolt"

	"github.com/coracle-k8s/coracle/internal/base/newfile"
	"github.com/coracle-k8s/coracle/internal/state/record"
	"github.com/coracle-k8s/coracle/storage"
)

// Compact rewrites a file without its history and its free pages. Objects keep their revisions.
// A cipher, if there is one, must read them all, and encrypts the stale ones anew.
// It calls progress with the objects written and their total.
//
// It accepts a file with one broken meta page. If the disk has no room for the copy, it first frees
// what it can within the old file.
func Compact(ctx context.Context, path string, cipher storage.Cipher, progress func(done, total int)) (err error) {
	if _, err := os.Stat(path); err != nil {
		return withoutPath(err)
	}
	old, contents, err := openChecked(path, true)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, old.Close()) }()
	state := contents.Latest()
	if err := record.Reencrypt(cipher, state.Objects); err != nil {
		return err
	}
	if !old.metas.intact() { // clients may hold the revisions of a lost transaction
		state.Revision = record.Fresh(state.Revision)
	}
	if err := replace(ctx, old, path, true, state, progress); !IsFull(err) || !old.metas.intact() {
		return err
	}
	index := NewIndex(contents)
	old.DropHistory(index, func(edit Edit) error {
		err := old.commit(edit)
		if err == nil {
			index.Apply(edit)
		}
		return err
	})
	if err := replace(ctx, old, path, true, state, progress); !IsFull(err) {
		return err
	}
	return errors.New("the disk has no room for a copy of the objects: free some space, or start the server and delete some")
}

func (f *File) commit(edit Edit) error {
	return f.Update(func(tx *bbolt.Tx) error {
		_, err := edit.Stage(tx, nil)
		return err
	})
}

// Restore makes a file that holds the objects, at revisions that no client has seen. With overwrite
// it replaces one that exists, even if it is damaged, unless it is in use.
func Restore(ctx context.Context, path string, overwrite bool, from storage.State, progress func(done, total int)) (err error) {
	var old *File
	if _, statErr := os.Stat(path); statErr == nil && overwrite {
		var contents Contents
		old, contents, err = Open(path)
		switch {
		case errors.Is(err, ErrInUse), errors.Is(err, fs.ErrPermission): // without permission, nothing shows whether it is in use
			return err
		case err == nil:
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
	for rest, first := state.Objects, true; first || len(rest) > 0; first = false {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		edit := Edit{Floor: state.Revision}
		edit.Append, rest = record.Batch(rest, 10_000, 4<<20)
		if err := f.commit(edit); err != nil {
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
