package boltfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// ErrInUse means that a server or a command has the file open.
var ErrInUse = errors.New("the file is in use by another server or command")

// lockWait lets a process that is just ending release the file.
const lockWait = 400 * time.Millisecond

// A File is an open database, locked against other processes.
type File struct {
	*bbolt.DB
	file     *os.File // bbolt's
	path     string
	pageSize int
	// filled is the offset up to which FillAhead has written.
	filled int64

	// What Verify expects to find.
	info        fs.FileInfo
	metas       metas
	overwritten bool
}

// Read returns what a file holds, without writing to it.
func Read(path string) (Contents, error) {
	contents, _, err := inspect(path, false)
	return contents, err
}

// Open opens a file for writing, or creates it, and gives it mode 0600. A file that it refuses is left untouched.
func Open(path string) (*File, Contents, error) { return openChecked(path, false) }

// openChecked accepts a file with one broken meta page if salvage is set.
func openChecked(path string, salvage bool) (*File, Contents, error) {
	contents, checked, err := inspect(path, salvage)
	if errors.Is(err, fs.ErrNotExist) {
		contents, checked, err = empty(), firstTransaction, nil
	}
	if err != nil {
		return nil, Contents{}, err
	}
	f, err := open(path, false)
	if err != nil {
		return nil, Contents{}, err
	}
	// The lock was free after the check. A command may have replaced the file while bbolt waited for it.
	if f.Transaction() != checked || f.Verify() != nil {
		return nil, Contents{}, errors.Join(ErrInUse, f.Close())
	}
	if f.info.Mode().Perm()&0o077 != 0 {
		_ = f.file.Chmod(0o600) // only its owner may, and some file systems have no modes
	}
	f.Release()
	return f, contents, nil
}

// firstTransaction is the Transaction of a file that bbolt has just made.
const firstTransaction = 1

// inspect reads a file under a shared lock, and returns its Transaction too.
func inspect(path string, salvage bool) (contents Contents, transaction int, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return Contents{}, 0, withoutPath(err)
	case !info.Mode().IsRegular():
		return Contents{}, 0, errors.New("it is not a regular file")
	case info.Size() == 0: // what a process leaves that is killed as it creates the file
		return empty(), firstTransaction, nil
	}
	f, err := open(path, true)
	if err != nil {
		return Contents{}, 0, err
	}
	err = f.View(func(tx *bbolt.Tx) error {
		transaction = tx.ID()
		contents, err = f.read(tx)
		return err
	})
	if err == nil && !salvage && !f.metas.intact() {
		err = errBrokenMeta
	}
	return contents, transaction, errors.Join(err, f.Close())
}

func open(path string, readOnly bool) (_ *File, err error) {
	f := &File{path: path}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil { // bbolt reads the meta pages and the free list before they can be checked here
			err = errors.Join(damaged(fmt.Errorf("%v", cause)), f.file.Close())
		}
	}()
	f.DB, err = bbolt.Open(path, 0o600, &bbolt.Options{
		ReadOnly: readOnly,
		Timeout:  lockWait,
		PageSize: pageSize,
		// Writing the free list would cost every commit time in proportion to the free space.
		NoFreelistSync: true,
		// The array hands out neighbouring pages, which the disk takes in fewer requests.
		FreelistType:    bbolt.FreelistArrayType,
		InitialMmapSize: initialMapping(),
		OpenFile: func(name string, flag int, mode os.FileMode) (file *os.File, err error) {
			f.file, err = os.OpenFile(name, flag, mode)
			return f.file, err
		},
	})
	if err != nil {
		return nil, explain(err)
	}
	f.AllocSize, f.pageSize = growth, f.Info().PageSize
	if f.info, err = f.file.Stat(); err != nil {
		return nil, errors.Join(withoutPath(err), f.Close())
	}
	f.keepAccessTime()
	f.NoteCommit()
	return f, nil
}

const (
	// A leaf holds two records at least. At 4 KiB, two usual objects spill into a second page and waste most of it.
	pageSize = 8192
	// Each growth of the file costs a sync. The space takes no blocks until it is written.
	growth = 4 << 20
)

// initialMapping is larger than growth, or bbolt would grow a new file in small steps. bbolt doubles it as needed.
func initialMapping() int {
	if runtime.GOOS == "windows" { // which would make the file as large as the mapping
		return 0
	}
	return 2 * growth
}

// explain puts an error of bbolt.Open in the user's terms.
func explain(err error) error {
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return ErrInUse
	case errors.Is(err, bolterrors.ErrInvalid), errors.Is(err, bolterrors.ErrChecksum), errors.Is(err, bolterrors.ErrVersionMismatch),
		strings.HasPrefix(err.Error(), "file size too small"):
		return fmt.Errorf("the file is damaged, truncated or not a database: %w", err)
	case errors.Is(err, syscall.ENOMEM):
		return fmt.Errorf("there is too little address space to map the file (see ulimit -v): %w", err)
	}
	return withoutPath(err)
}

// withoutPath drops the path from an error, as callers put it in front.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// Transaction is the number of the last transaction that the file shows, or zero if bbolt cannot tell.
func (f *File) Transaction() (id int) {
	_ = f.View(func(tx *bbolt.Tx) error { // a failure leaves zero
		id = tx.ID()
		return nil
	})
	return id
}

// Reopen recovers from a commit that failed while writing its meta page, and closes f if it succeeds.
// What the new File shows is durable.
//
// After a failed sync the kernel may hold a page that the disk does not, and call it clean. So the
// meta pages are written again; the pages they point to were synced before them.
func (f *File) Reopen() (*File, error) {
	if f.Transaction() != 0 {
		pages := make([]byte, metaPages*f.pageSize)
		if _, err := f.file.ReadAt(pages, 0); err != nil {
			return nil, err
		}
		if _, err := f.file.WriteAt(pages, 0); err != nil {
			return nil, err
		}
		if err := f.file.Sync(); err != nil {
			return nil, err
		}
	}
	if err := f.Close(); err != nil {
		return nil, err
	}
	return open(f.path, false)
}
