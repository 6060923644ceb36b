package boltfile

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
)

// A bbolt file begins with two meta pages, which its transactions write in turn.
// Each has a page header, the fields, and a checksum of the fields.
const (
	metaPages      = 2
	metaFieldsSize = 56
)

type metas [metaPages][metaFieldsSize + 8]byte

func (f *File) readMetas() (m metas, err error) {
	for i := range m {
		if _, err := f.file.ReadAt(m[i][:], int64(i*f.pageSize+pageHeaderSize)); err != nil {
			return m, err
		}
	}
	return m, nil
}

// intact reports whether both checksums are right. If one is wrong, bbolt silently uses the other
// page, which may lack an acknowledged transaction. A power cut is an unlikely cause, because the
// fields lie within one sector, and a disk writes a sector whole or not at all.
func (m metas) intact() bool {
	for _, meta := range m {
		sum := fnv.New64a()
		sum.Write(meta[:metaFieldsSize])
		if sum.Sum64() != binary.NativeEndian.Uint64(meta[metaFieldsSize:]) {
			return false
		}
	}
	return true
}

var (
	errBrokenMeta  = errors.New("the file is damaged: a meta page is broken, so the last writes may be missing; 'coracle compact' keeps the rest")
	errRemoved     = errors.New("the file was removed or renamed while it was open")
	errReplaced    = errors.New("the file was replaced while it was open")
	errOverwritten = errors.New("the file was overwritten while it was open")
)

// NoteCommit must follow each attempt to commit, so that Verify does not blame another program for it.
func (f *File) NoteCommit() {
	if m, err := f.readMetas(); err == nil {
		f.metas = m
	}
}

// Verify returns an error unless opening the path again would find what f has written.
func (f *File) Verify() error {
	if !f.looksUnchanged() {
		named, err := os.Stat(f.path)
		switch {
		case errors.Is(err, fs.ErrPermission): // the program has given up its privileges, and cannot tell
			return nil
		case errors.Is(err, fs.ErrNotExist):
			return errRemoved
		case err != nil:
			return withoutPath(err)
		case !os.SameFile(named, f.info):
			return errReplaced
		}
		f.overwritten = f.overwritten || named.Size() < f.info.Size()
		f.info = named
	}
	m, err := f.readMetas() // fails if Reopen has closed the file
	f.overwritten = f.overwritten || err == nil && m != f.metas
	if f.overwritten {
		return errOverwritten
	}
	return nil
}
